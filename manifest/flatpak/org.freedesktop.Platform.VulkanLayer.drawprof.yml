# drawprof as a Vulkan-layer extension of Flathub's runtimes, for 64-bit apps.
# UNTRIED: this has never been built. Flathub would also want a metainfo file and pinned commits.
id: org.freedesktop.Platform.VulkanLayer.drawprof
# An app sees only the branch of its own runtime.
branch: '25.08'
runtime: org.freedesktop.Platform
runtime-version: '25.08'
sdk: org.freedesktop.Sdk
build-extension: true
appstream-compose: false

build-options:
  prefix: /usr/lib/extensions/vulkan/drawprof
  cflags: -fPIC
  prepend-path: /usr/lib/extensions/vulkan/drawprof/tools/bin
  prepend-pkg-config-path: /usr/lib/extensions/vulkan/drawprof/lib/pkgconfig
  env:
    CMAKE_PREFIX_PATH: /usr/lib/extensions/vulkan/drawprof
    PYTHONPATH: /usr/lib/extensions/vulkan/drawprof/tools

cleanup: [/include, /tools, /lib/cmake, /lib/pkgconfig, /share/man, '*.a']

# The libraries are static, because an extension's folder is not on the linker's path.
modules:
  - name: glad
    buildsystem: simple
    build-commands:
      - pip3 install --no-index --no-deps --no-build-isolation --target=${FLATPAK_DEST}/tools .
    sources:
      - {type: git, url: 'https://github.com/Dav1dde/glad.git', tag: v2.0.8}

  - name: jansson
    buildsystem: cmake-ninja
    config-opts:
      - -DCMAKE_POLICY_VERSION_MINIMUM=3.5
      - -DJANSSON_BUILD_DOCS=OFF
      - -DJANSSON_WITHOUT_TESTS=ON
    sources:
      - {type: git, url: 'https://github.com/akheron/jansson.git', tag: v2.14}

  - name: libiberty
    subdir: libiberty
    no-make-install: true
    post-install:
      - install -Dm644 -t ${FLATPAK_DEST}/lib libiberty.a
      - install -Dm644 -t ${FLATPAK_DEST}/include/libiberty ../include/{ansidecl,demangle,libiberty}.h
    sources:
      - {type: git, url: 'https://sourceware.org/git/binutils-gdb.git', tag: binutils-2_44}

  - name: drawprof
    buildsystem: cmake-ninja
    builddir: true
    config-opts: [-DCMAKE_INSTALL_LIBDIR=lib, -DDRAWPROF_32BIT=OFF]
    post-install:
      # The runtime links all extensions' manifests into one folder, where a relative path fails.
      - sed -i "s|\.\./\.\./\.\./lib|${FLATPAK_DEST}/lib|" ${FLATPAK_DEST}/share/vulkan/*_layer.d/*.json
    sources:
      - type: dir
        path: ../..
        skip: [.git, build, build-flatpak, build-foreign, build-package]
