package dev.footfall.internal.capture;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a recording goes, and for how long.
 *
 * @param commandLine what the recording names as the command that made it
 * @param duration null to record until the target ends
 * @param ringPages the size of each CPU's ring, or 0 to have it chosen
 */
public record Destination(
    Path file, List<String> commandLine, @Nullable Duration duration, int ringPages) {}
