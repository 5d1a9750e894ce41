/** V8, as node embeds it. */
@NullMarked
package dev.footfall.internal.runtime.v8;

import org.jspecify.annotations.NullMarked;
