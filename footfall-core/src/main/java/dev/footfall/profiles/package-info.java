/**
 * Records programs, reads recordings into profiles, and writes those as tables, flame graphs and
 * profile files.
 *
 * <p>Start at {@link dev.footfall.profiles.Profile#read} or, for options, {@link
 * dev.footfall.profiles.ProfileReader}. {@link dev.footfall.profiles.ProfileRecorder} makes
 * recordings. A job that cannot be done throws {@link dev.footfall.FootfallException}; what was
 * merely lost or left unnamed is in {@link dev.footfall.profiles.Profile#warnings}.
 */
@NullMarked
package dev.footfall.profiles;

import org.jspecify.annotations.NullMarked;
