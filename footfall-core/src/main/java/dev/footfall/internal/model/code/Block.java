package dev.footfall.internal.model.code;

import java.util.List;

/**
 * Instructions that run one after another. A call ends a block only if it does not return or has a
 * landing pad. A block is empty if a branch leads to bytes that cannot be decoded.
 *
 * @param last the address of its last instruction
 * @param end exclusive
 * @param edges to blocks of the same function
 */
public record Block(long address, long last, long end, Exit exit, List<Edge> edges) {
  /** How a block ends. */
  public enum Exit {
    /** Into the next block. */
    FALL_THROUGH,
    JUMP,
    /** A conditional branch. If its target is another function, it is among the calls instead. */
    BRANCH,
    /** An indirect jump whose targets are all known. */
    SWITCH,
    /** An indirect jump through a table with no bounds check, read as far as it makes sense. */
    UNBOUNDED_SWITCH,
    RETURN,
    /** A jump to another function, directly or through a fixed pointer such as a GOT slot. */
    TAIL_CALL,
    /** A call that never comes back. */
    NO_RETURN,
    TRAP,
    /** Control runs past the end of the function, into whatever follows it. */
    RUNS_OUT,
    /** An indirect jump with unknown targets. Most are tail calls through a function pointer. */
    UNRESOLVED,
    /** The bytes after the block are no instruction that can be decoded. */
    UNDECODABLE
  }
}
