package dev.footfall.inspect;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.code.Listing;
import java.util.List;

/** One machine instruction. Immutable. */
public final class Instruction {
  private final Listing.Instruction listed;

  Instruction(Listing.Instruction listed) {
    this.listed = listed;
  }

  /** The address of its first byte. */
  public long address() {
    return listed.address();
  }

  /** Its size in bytes. */
  public int size() {
    return listed.length();
  }

  /** A copy of its encoding. */
  public byte[] bytes() {
    return listed.bytes();
  }

  /** As assembly. The name of a branch's target follows in angle brackets. */
  public String text() {
    return listed.text();
  }

  /** Where it is in the source, innermost first, so several if it was inlined. May be empty. */
  public List<Scope> scopes() {
    return listed.frames().stream().map(Scope::new).toList();
  }

  /** Its address and text, for people. */
  @Override
  public String toString() {
    return Text.hex(address()) + " " + text();
  }
}
