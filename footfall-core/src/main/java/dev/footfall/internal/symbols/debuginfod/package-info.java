/** Fetches binaries and debug files by build id, from the servers in {@code DEBUGINFOD_URLS}. */
@NullMarked
package dev.footfall.internal.symbols.debuginfod;

import org.jspecify.annotations.NullMarked;
