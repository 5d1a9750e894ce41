package dev.footfall.internal.isa.x86;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.isa.X86Decoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The decoded instructions of one process, kept from burst to burst. A page is compared with its
 * fresh copy before it is used, so code that has been replaced is decoded again.
 */
public final class CodeCache {
  private static final int MAX_PAGES = 2048;
  private static final int OPERAND_SIZE_PREFIX = 0x66;
  private static final int REX_MASK = 0xf0;
  private static final int REX = 0x40;
  private static final int REX_W = 0x08;

  private static final class CodePage {
    final long[] words;
    final @Nullable ReadyInstruction[] steps = new ReadyInstruction[PageSource.PAGE_SIZE];

    CodePage(long[] words) {
      this.words = words.clone();
    }
  }

  private final X86Decoder decoder = new X86Decoder(Isa.X86_64);
  private final byte[] window = new byte[Isa.MAX_INSTRUCTION_LENGTH];
  private final LongObjectHashMap<CodePage> pages = new LongObjectHashMap<>();
  private final Memory.Page nowhere = new Memory.Page();
  private Memory.Page currentCopy = nowhere;
  private CodePage current = new CodePage(currentCopy.words);
  private boolean metNewCode;

  /** Whether a page of code was new or changed since the last call. */
  public boolean takeMetNewCode() {
    boolean met = metNewCode;
    metNewCode = false;
    return met;
  }

  /** Forgets which copy was last run, since other processes use the same copies in between. */
  void leavePage() {
    currentCopy = nowhere;
  }

  ReadyInstruction at(long address, Memory memory) {
    if (currentCopy.address != (address & ~Memory.OFFSET_MASK) || currentCopy.changed) {
      enter(memory.page(address));
    }
    int offset = (int) (address & Memory.OFFSET_MASK);
    ReadyInstruction step = current.steps[offset];
    if (step == null) {
      step = decode(address, memory);
      // One that reaches into the next page could change without this page changing.
      if (offset + step.length() <= PageSource.PAGE_SIZE) {
        current.steps[offset] = step;
      }
    }
    return step;
  }

  private void enter(Memory.Page copy) {
    CodePage page = pages.get(copy.address);
    if (page == null || (copy.changed && !Arrays.equals(page.words, copy.words))) {
      if (pages.size() == MAX_PAGES) {
        pages.clear();
      }
      page = new CodePage(copy.words);
      pages.put(copy.address, page);
      metNewCode = true;
    }
    copy.changed = false;
    currentCopy = copy;
    current = page;
  }

  private ReadyInstruction decode(long address, Memory memory) {
    int inPage = PageSource.PAGE_SIZE - (int) (address & Memory.OFFSET_MASK);
    Flow flow = decodeFrom(address, Math.min(inPage, window.length), memory);
    if (flow == Flow.TRUNCATED) {
      flow = decodeFrom(address, window.length, memory);
    }
    if (!flow.isInstruction() || (flow != Flow.PLAIN && asksForWordOperands())) {
      throw new Halt(BurstEnd.UNSUPPORTED);
    }
    return ReadyInstruction.of(decoder.instruction().copy());
  }

  /** AMD's processors obey that prefix on a branch, and Intel's do not. REX.W overrides it. */
  private boolean asksForWordOperands() {
    boolean asked = false;
    int at = 0;
    for (; X86Decoder.isLegacyPrefix(window[at] & 0xff) || (window[at] & REX_MASK) == REX; at++) {
      asked |= window[at] == OPERAND_SIZE_PREFIX;
    }
    return asked && (window[at - 1] & (REX_MASK | REX_W)) != (REX | REX_W);
  }

  private Flow decodeFrom(long address, int length, Memory memory) {
    for (int i = 0; i < length; i++) {
      window[i] = (byte) memory.load(address + i, Bits.BYTE);
      if (memory.loadedUnknown()) {
        throw new Halt(BurstEnd.UNKNOWN_BRANCH);
      }
    }
    return decoder.decode(window, 0, length, address);
  }
}
