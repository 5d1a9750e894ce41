package dev.footfall.internal.runtime.hotspot.watch;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.StackTop;

/** What is kept of a sample until the code that it points to has been copied. */
final class Sighting {
  // perf's numbers for x86-64's registers. Elsewhere they only lead to addresses with no code.
  private static final int RBX = 1;
  static final int RSP = 7;
  private static final int RIP = 8;

  final long time;
  final long pc;
  final long sp;
  final long enteredMethod;

  /**
   * The stack from {@link #sp} up, then the call chain that the kernel found, then the sampled
   * address.
   */
  final long[] words;

  final int stackWords;

  Sighting(Sample sample) {
    time = sample.time();
    pc = sample.hasUserRegisters() ? sample.userRegister(RIP) : sample.ip();
    sp = sample.userRegister(RSP);
    enteredMethod = sample.userRegister(RBX);
    Bytes stack = sample.userStack();
    stackWords = (int) (StackTop.lengthIn(sample) / Long.BYTES);
    words = new long[stackWords + sample.callChainLength() + 1];
    stack.copy(0, words, 0, stackWords);
    for (int i = 0; i < sample.callChainLength(); i++) {
      words[stackWords + i] = sample.callChain(i);
    }
    words[words.length - 1] = sample.ip();
  }

  /** The word of the stack at an address, or 0. */
  long wordAt(long address) {
    long index = (address - sp) / Long.BYTES;
    return index >= 0 && index < stackWords ? words[(int) index] : 0;
  }
}
