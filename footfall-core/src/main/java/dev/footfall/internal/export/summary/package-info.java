/** Describes a recording, or what probes saw. */
@NullMarked
package dev.footfall.internal.export.summary;

import org.jspecify.annotations.NullMarked;
