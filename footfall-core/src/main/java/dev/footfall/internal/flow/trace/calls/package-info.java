/** Rebuilds call stacks from a decoded flow. {@link CallTracker} is the entry point. */
@NullMarked
package dev.footfall.internal.flow.trace.calls;

import org.jspecify.annotations.NullMarked;
