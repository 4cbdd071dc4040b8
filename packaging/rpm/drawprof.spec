# Untried on Fedora. docs/install.md has the commands that build it.

# The shim's assembly calls into its C, and has not been tried with link-time optimisation.
%global _lto_cflags %{nil}
# The libraries are private, and only 32-bit programs need what the 32-bit ones need.
%global __provides_exclude_from ^%{_libdir}/drawprof/
%global __requires_exclude_from ^%{_libdir}/drawprof/i686/

Name:           drawprof
Version:        0.1.0
Release:        1%{?dist}
Summary:        Profiler for Vulkan and OpenGL emulators and games
License:        LicenseRef-unknown
Source0:        drawprof-%{version}.tar.gz
ExclusiveArch:  x86_64 aarch64

BuildRequires:  cmake gcc ninja-build pkgconf-pkg-config python3
BuildRequires:  binutils-devel elfutils-devel glad2 jansson-devel ncurses-devel
BuildRequires:  vulkan-headers zlib-devel
%ifarch x86_64
BuildRequires:  glibc-devel(x86-32) libgcc(x86-32)
# For stack samples of 32-bit programs.
BuildRequires:  binutils-devel(x86-32)
%global both_sizes ON
%else
%global both_sizes OFF
%endif
Recommends:     elfutils-debuginfod-client
Suggests:       llvm

%description
One run of an unmodified program shows where each second went, whether the CPU
or the GPU is the limit, and what caused each stutter. A Vulkan layer and a GL
shim time the API calls and the GPU's passes, and a sampler shows what the
program does in between.

%prep
%autosetup

%build
%cmake -G Ninja -DCMAKE_INSTALL_LIBDIR=%{_lib} -DDRAWPROF_32BIT=%{both_sizes}
%cmake_build

%install
%cmake_install

%files
%{_bindir}/drawprof
%{_libdir}/drawprof/
%{_includedir}/drawprof.h
%{_datadir}/vulkan/*_layer.d/drawprof.*.json
%{_datadir}/bash-completion/completions/drawprof
%{_mandir}/man1/drawprof.1*
%doc %{_docdir}/drawprof/
