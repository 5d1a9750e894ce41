/** Turns counts into the edges of BOLT's control-flow graphs. */
@NullMarked
package dev.footfall.internal.analysis.pgo.bolt;

import org.jspecify.annotations.NullMarked;
