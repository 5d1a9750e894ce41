package dev.footfall.internal.runtime.v8;

import dev.footfall.FootfallException;
import dev.footfall.internal.runtime.named.FrameKind;
import dev.footfall.internal.runtime.named.NamedFrames;
import java.nio.ByteBuffer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A compiled regular expression. The code does not lead to its pattern, but the builtin that called
 * it has the expression somewhere in its frame, and that leads to the code.
 */
final class RegExpCode extends MachineCode {
  private static final int SLOTS_SEARCHED = 64;
  private static final int MOST_SEARCHES = 16;

  /** An expression's data has its two compiled versions among its first words. */
  private static final int DATA_WORDS = 10;

  private static final int CODE_OF_WRAPPER = 8;

  private final Heap heap;
  private final NamedFrames frames;
  private long place;
  private int searches;

  RegExpCode(Heap heap, NamedFrames frames, long object, ByteBuffer header) {
    super(heap.layout, object, header);
    this.heap = heap;
    this.frames = frames;
  }

  @Override
  boolean name(int offset, FrameSlots frame, LongConsumer places) {
    if (searches < MOST_SEARCHES) {
      searches++;
      String pattern = null;
      for (int i = 0; pattern == null && i < SLOTS_SEARCHED; i++) {
        pattern = patternOf(frame.at(i * Heap.WORD));
      }
      searches = pattern == null ? searches : MOST_SEARCHES;
      String name = V8Names.REG_EXP.concat(pattern == null ? "" : pattern);
      place = frames.addressOf(name, null, 0, FrameKind.COMPILED);
    }
    places.accept(place);
    return true;
  }

  /** Null unless the word is an expression, or its data, that has this code. */
  private @Nullable String patternOf(long word) {
    V8Layout layout = heap.layout;
    try {
      int type = heap.typeOf(word);
      boolean isData = type == layout.regExpDataType;
      if (!isData && type != layout.regExpType) {
        return null;
      }
      long data = isData ? word : heap.field(word, layout.regExpSource - Heap.WORD);
      for (int i = 1; i < DATA_WORDS; i++) {
        long field = heap.field(data, i * Heap.WORD);
        if (field == object
            || (Heap.isPointer(field) && heap.field(field, CODE_OF_WRAPPER) == object)) {
          return HeapStrings.nameIn(
              heap, word, isData ? layout.regExpDataSource : layout.regExpSource);
        }
      }
      return null;
    } catch (FootfallException moved) {
      return null;
    }
  }
}
