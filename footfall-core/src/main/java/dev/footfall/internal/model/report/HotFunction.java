package dev.footfall.internal.model.report;

import dev.footfall.internal.model.code.Listing;
import java.util.Map;

/**
 * The code of a function that is hot in some event of a report.
 *
 * @param instructions the address in the listing of each site that the report's stacks end at
 * @param shares the greatest part of any event's weight that each of those addresses has
 */
public record HotFunction(
    Listing listing, Map<CodeSite, Long> instructions, Map<Long, Double> shares) {}
