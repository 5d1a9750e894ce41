/**
 * Records programs, reads recordings into profiles, and writes those as tables, flame graphs and
 * profile files.
 *
 * <p>A {@link dev.footfall.profiles.ProfileReader} reads what {@code footfall report} reads into a
 * {@link dev.footfall.profiles.Profile}:
 *
 * {@snippet :
 * Profile profile =
 *     new ProfileReader().symbolDir(Path.of("build")).weight(SampleWeight.SAMPLES).read(Path.of("perf.data"));
 * profile.warnings().forEach(System.err::println);
 * System.out.println(profile.functions().getFirst().name());
 * profile.write(ProfileFormat.FOLDED, Path.of("profile.folded"));
 * }
 *
 * <p>A {@link dev.footfall.profiles.ProfileRecorder} makes recordings of a command, of a running
 * process or of this JVM.
 */
@NullMarked
package dev.footfall.profiles;

import org.jspecify.annotations.NullMarked;
