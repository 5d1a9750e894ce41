/** A recording as a stream of named samples, in the terms of {@code perf script}. */
@NullMarked
package dev.footfall.internal.model.script;

import org.jspecify.annotations.NullMarked;
