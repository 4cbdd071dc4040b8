#pragma once

#include "common/symbols/module_names.h"

/* The build id of the image that a PDB belongs to. False unless the path is a regular PDB file. */
bool pdb_file_build_id(const char *path, char build_id[BUILD_ID_TEXT_SIZE]);
