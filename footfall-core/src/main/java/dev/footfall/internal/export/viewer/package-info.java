/** Writes the HTML viewer, whose script and style are this package's resources. */
@NullMarked
package dev.footfall.internal.export.viewer;

import org.jspecify.annotations.NullMarked;
