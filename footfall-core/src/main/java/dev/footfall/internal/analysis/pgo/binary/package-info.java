/** The binary that a profile is made for: its instructions, blocks and virtual tables. */
@NullMarked
package dev.footfall.internal.analysis.pgo.binary;

import org.jspecify.annotations.NullMarked;
