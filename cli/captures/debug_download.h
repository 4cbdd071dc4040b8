/* Debug files and sources from the servers of DEBUGINFOD_URLS. Nothing else uses the network. */
#pragma once

#include "common/symbols/debug_symbols.h"

/* Tells of its progress and of failures on standard error. */
debug_downloader debug_download;
