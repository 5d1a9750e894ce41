/** The encodings that several writers share. */
@NullMarked
package dev.footfall.internal.export.encoding;

import org.jspecify.annotations.NullMarked;
