/** Branch samples without branch hardware: interpret ahead of a stopped thread. */
@NullMarked
package dev.footfall.internal.capture.branches;

import org.jspecify.annotations.NullMarked;
