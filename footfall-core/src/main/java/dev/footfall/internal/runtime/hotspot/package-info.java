/**
 * Reads a running HotSpot JVM through {@code /proc}, with no flag, agent or pause on its side.
 *
 * <p>{@link dev.footfall.internal.runtime.hotspot.HotSpot} is the way in. Layouts come from the
 * tables that libjvm exports for debuggers. The JVM runs on while it is read, so any pointer may be
 * stale: what is read is checked, and what is returned is an immutable copy.
 */
@NullMarked
package dev.footfall.internal.runtime.hotspot;

import org.jspecify.annotations.NullMarked;
