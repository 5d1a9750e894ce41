package dev.footfall.internal.model;

import java.util.List;

/**
 * A profile with what its reader should know about it.
 *
 * @param title the inputs' names
 * @param remarks what was lost or could not be named, one line each
 */
public record StackReport(String title, StackProfile profile, List<String> remarks) {}
