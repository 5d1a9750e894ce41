package dev.footfall.internal.runtime.hotspot.watch;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.StackTop;
import dev.footfall.internal.runtime.hotspot.stack.Port;
import dev.footfall.internal.unwind.Abi;

/** What is kept of a sample until the code that it points to has been copied. */
final class Sighting {
  static final Abi ABI = CallGraph.abi();
  static final Port PORT = Port.of(ABI);

  final long time;
  final long pc;
  final long sp;
  final long enteredMethod;

  /**
   * The stack from {@link #sp} up, then the call chain that the kernel found, then the link
   * register and the sampled address.
   */
  final long[] words;

  final int stackWords;

  Sighting(Sample sample) {
    time = sample.time();
    pc = ABI.instructionOf(sample) != 0 ? ABI.instructionOf(sample) : sample.ip();
    sp = ABI.stackPointerOf(sample);
    enteredMethod = sample.userRegister(PORT.sampledMethodRegister());
    Bytes stack = sample.userStack();
    stackWords = (int) (StackTop.lengthIn(sample) / Long.BYTES);
    words = new long[stackWords + sample.callChainLength() + 2];
    stack.copy(0, words, 0, stackWords);
    for (int i = 0; i < sample.callChainLength(); i++) {
      words[stackWords + i] = sample.callChain(i);
    }
    words[words.length - 2] = ABI.linkRegisterOf(sample);
    words[words.length - 1] = sample.ip();
  }

  /** The word of the stack at an address, or 0. */
  long wordAt(long address) {
    long index = (address - sp) / Long.BYTES;
    return index >= 0 && index < stackWords ? words[(int) index] : 0;
  }
}
