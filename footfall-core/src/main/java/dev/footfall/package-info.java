/**
 * What all of footfall's entry points share. Packages under {@code dev.footfall.internal} are not
 * API, and change without notice.
 */
@NullMarked
package dev.footfall;

import org.jspecify.annotations.NullMarked;
