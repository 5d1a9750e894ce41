/**
 * Takes finished records to their files or stream, on a thread of its own: compression, the switch
 * from one file to the next, and what each new file must be told again.
 */
@NullMarked
package dev.footfall.internal.capture.storage;

import org.jspecify.annotations.NullMarked;
