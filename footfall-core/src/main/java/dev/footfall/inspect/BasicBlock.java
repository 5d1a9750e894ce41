package dev.footfall.inspect;

import dev.footfall.internal.model.code.Listing;
import java.util.List;

/**
 * Instructions that run one after another. A call ends a block only if it does not return or has a
 * landing pad. Immutable.
 */
public final class BasicBlock {
  /** How a block ends. More may be added. */
  public enum Exit {
    /** Into the next block. */
    FALL_THROUGH,
    /** With a jump to a block. */
    JUMP,
    /** With a conditional branch. If its target is another function, it is a tail call too. */
    BRANCH,
    /** With an indirect jump whose targets are all known. */
    SWITCH,
    /** With a jump through a table that has no bounds check, read as far as it makes sense. */
    UNBOUNDED_SWITCH,
    /** With a return. */
    RETURN,
    /** With a jump to another function. */
    TAIL_CALL,
    /** With a call that never comes back. */
    NO_RETURN,
    /** With an instruction that faults. */
    TRAP,
    /** By running past the end of the function. */
    RUNS_OUT,
    /** With an indirect jump to unknown targets, such as a tail call through a function pointer. */
    UNRESOLVED,
    /** Before bytes that cannot be decoded. Such a block may be empty. */
    UNDECODABLE
  }

  private final Listing.ListedBlock listed;
  private final List<Instruction> instructions;

  BasicBlock(Listing.ListedBlock listed) {
    this.listed = listed;
    instructions = listed.instructions().stream().map(Instruction::new).toList();
  }

  /** The address of its first instruction. */
  public long address() {
    return listed.block().address();
  }

  /** Its size in bytes. */
  public long size() {
    return listed.block().end() - address();
  }

  /** The name by which the text of a branch refers to it, such as {@code B3}. */
  public String label() {
    return listed.label();
  }

  /** Its instructions, in order. */
  public List<Instruction> instructions() {
    return instructions;
  }

  /** How it ends. */
  public Exit exit() {
    return listed.block().exit();
  }

  /** The edges that leave it. */
  public List<Edge> edges() {
    return listed.block().edges().stream()
        .map(edge -> new Edge(address(), edge.target(), edge.kind()))
        .toList();
  }

  /** Its label. */
  @Override
  public String toString() {
    return label();
  }
}
