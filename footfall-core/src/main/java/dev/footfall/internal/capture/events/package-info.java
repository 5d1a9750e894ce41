/** Opens events in the kernel, and reads the rings into which it writes them. */
@NullMarked
package dev.footfall.internal.capture.events;

import org.jspecify.annotations.NullMarked;
