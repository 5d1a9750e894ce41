package dev.footfall.inspect;

import dev.footfall.internal.diagnostics.Text;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An instruction that enters a function. Immutable. */
public final class Call {
  private final long address;
  private final OptionalLong target;
  private final Optional<String> name;
  private final boolean tail;

  Call(dev.footfall.internal.model.code.Call call, @Nullable String name) {
    boolean direct = call.kind() == dev.footfall.internal.model.code.Call.Kind.DIRECT;
    address = call.site();
    target = direct ? OptionalLong.of(call.target()) : OptionalLong.empty();
    this.name = Optional.ofNullable(name);
    tail = call.tail();
  }

  /** The address of the instruction. */
  public long address() {
    return address;
  }

  /** The callee's address, if the code itself gives it. */
  public OptionalLong target() {
    return target;
  }

  /** The callee's name, if it is known. A call through a GOT slot has one too. */
  public Optional<String> name() {
    return name;
  }

  /** Whether the instruction is a jump, so that the callee returns to this function's caller. */
  public boolean isTail() {
    return tail;
  }

  /** Its address and callee, for people. */
  @Override
  public String toString() {
    return Text.hex(address) + " calls " + name.orElse("an unnamed function");
  }
}
