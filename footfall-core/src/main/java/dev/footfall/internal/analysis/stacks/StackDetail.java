package dev.footfall.internal.analysis.stacks;

import dev.footfall.internal.model.stacks.TimeDetail;

/**
 * What stack counts keep besides the stacks.
 *
 * @param threadIds whether threads are told apart by their ids, and not only by their names
 */
public record StackDetail(TimeDetail times, boolean threadIds) {}
