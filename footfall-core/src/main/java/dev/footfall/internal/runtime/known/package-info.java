/** The one list of runtimes, and the questions that are put to all of them. */
@NullMarked
package dev.footfall.internal.runtime.known;

import org.jspecify.annotations.NullMarked;
