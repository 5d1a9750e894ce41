package dev.footfall.internal.probe.plan;

import dev.footfall.internal.probe.fetch.Fetch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One probed instruction.
 *
 * @param address a link-time address
 * @param semaphore the file offset of a USDT probe's counter of listeners, or 0
 * @param function what was asked for, demangled
 * @param entry the link-time address of the function whose entry or exit this is
 * @param condition null unless the site is a branch that counts only when it is taken
 * @param fetches one for each field of the probe; null where the field has no value here
 */
public record ProbedInstruction(
    long address,
    long fileOffset,
    long semaphore,
    String function,
    long entry,
    Use use,
    @Nullable Condition condition,
    List<@Nullable Fetch> fetches) {}
