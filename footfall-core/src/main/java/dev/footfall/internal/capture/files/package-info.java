/** Finds out, while recording, which binaries the processes have mapped, and keeps them. */
@NullMarked
package dev.footfall.internal.capture.files;

import org.jspecify.annotations.NullMarked;
