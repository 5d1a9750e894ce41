/**
 * The pack format: a recording and the files that it needs, in one tar archive. A pack is read in
 * place and never unpacked, so no name in it is ever used as a path. docs/formats.md has the
 * layout.
 */
@NullMarked
package dev.footfall.internal.pack;

import org.jspecify.annotations.NullMarked;
