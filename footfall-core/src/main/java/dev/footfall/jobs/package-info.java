/**
 * Treats several library calls as one job, as the command does: with one list of warnings, progress
 * to show, and files that no result may replace.
 *
 * <p>Every call that a thread makes inside {@link dev.footfall.jobs.Job#run} belongs to the job:
 *
 * {@snippet :
 * Job job = new Job().protect(Path.of("notes.txt"));
 * try {
 *   job.run(() -> Profile.read(Path.of("cut-short.data")).write(ProfileFormat.TOP, Path.of("notes.txt")));
 * } catch (FootfallException e) {
 *   System.out.println(job.warnings().getFirst().severity());
 *   System.out.println(e.getMessage());
 * }
 * }
 */
@NullMarked
package dev.footfall.jobs;

import org.jspecify.annotations.NullMarked;
