package dev.footfall.internal.model.branches;

import java.util.Map;

/**
 * Counts as one version of GCC takes them.
 *
 * @param version of the file: 2 up to GCC 15, then 3
 * @param files the source file of each static function that has a namesake, by its name in {@code
 *     counts}. Empty before version 3.
 */
public record GccProfile(SourceProfile counts, int version, Map<String, String> files) {}
