package dev.footfall.inspect;

import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * An instruction that enters a function.
 *
 * @param address that of the instruction
 * @param target the callee's address, if the code itself gives it
 * @param name the callee's name, if it is known; a call through a GOT slot has one too
 * @param tail whether the instruction is a jump, so that the callee returns to our caller
 */
public record Call(long address, OptionalLong target, Optional<String> name, boolean tail) {
  static Call of(dev.footfall.internal.model.code.Call call, @Nullable String name) {
    boolean direct = call.kind() == dev.footfall.internal.model.code.Call.Kind.DIRECT;
    return new Call(
        call.site(),
        direct ? OptionalLong.of(call.target()) : OptionalLong.empty(),
        Optional.ofNullable(name),
        call.tail());
  }
}
