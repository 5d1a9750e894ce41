/** The results that analyses build and writers read. */
@NullMarked
package dev.footfall.internal.model;

import org.jspecify.annotations.NullMarked;
