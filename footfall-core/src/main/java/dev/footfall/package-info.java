/**
 * What all of footfall's packages share: the options {@link dev.footfall.CodeSources} and {@link
 * dev.footfall.SampleSelection}, warnings, and {@link dev.footfall.FootfallException}. The module's
 * page has the conventions. Packages under {@code dev.footfall.internal} are not API, and change
 * without notice.
 */
@NullMarked
package dev.footfall;

import org.jspecify.annotations.NullMarked;
