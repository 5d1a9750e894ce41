package dev.footfall.internal.runtime.go;

import dev.footfall.internal.runtime.CallingConvention;
import dev.footfall.internal.symbols.Binary;
import java.util.List;
import java.util.function.LongPredicate;

/** Go's register convention. A Go program may hold C code too, which it does not cover. */
record GoConvention(GoAbi abi, LongPredicate isGoCode) implements CallingConvention {
  /** With neither a table nor symbols to tell them apart, all code counts as Go. */
  static GoConvention of(Binary binary, GoAbi abi) {
    if (binary.functionTable() instanceof GoTable table) {
      return new GoConvention(abi, address -> table.siteAt(address) != null);
    }
    long start = binary.addressOf("runtime.text");
    long end = binary.addressOf("runtime.etext");
    return new GoConvention(abi, address -> address >= start && (end == -1 || address < end));
  }

  @Override
  public String language() {
    return "Go";
  }

  @Override
  public boolean covers(long address) {
    return isGoCode.test(address);
  }

  @Override
  public List<String> argumentRegisters() {
    return abi.argumentRegisters();
  }

  @Override
  public boolean alwaysChainsFrames() {
    return true;
  }

  @Override
  public MovingStacks movingStacks() {
    return new MovingStacks(abi.goroutineRegister, GoAbi.STACK_END, "runtime.morestack");
  }
}
