/** Joins the parts that read a JVM into one runtime, as the rest of footfall sees it. */
@NullMarked
package dev.footfall.internal.runtime.hotspot.entry;

import org.jspecify.annotations.NullMarked;
