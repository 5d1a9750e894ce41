package dev.footfall.internal.model.code;

import dev.footfall.inspect.BasicBlock.Exit;
import java.util.List;

/**
 * Instructions that run one after another. A call ends a block only if it does not return or has a
 * landing pad. A block is empty if a branch leads to bytes that cannot be decoded.
 *
 * @param last the address of its last instruction
 * @param end exclusive
 * @param edges to blocks of the same function
 */
public record Block(long address, long last, long end, Exit exit, List<Edge> edges) {}
