package dev.footfall.internal.perfdata.script;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.script.LineWords.Stop;

/**
 * What some lines of a text tell about all of it.
 *
 * @param hasIds false if it was printed without process and thread ids. One line cannot show that,
 *     since "worker 12345" may be a name.
 */
record TextSurvey(boolean hasIds) {
  private static final int PLACES = 16;
  private static final int BYTES_AT_A_PLACE = 1 << 13;
  private static final int LINES_TO_RECOGNIZE = 200;

  /** At least one line in this many must look like perf's. */
  private static final int LEAST_SHARE = 4;

  /** Looks at places all over the text, as a thread's samples come in runs. */
  static TextSurvey of(Bytes content) {
    TextWindow text = new TextWindow(content);
    SampleHeader header = new SampleHeader(text, true);
    long step = Math.max(BYTES_AT_A_PLACE, content.size() / PLACES);
    int with = 0;
    int without = 0;
    for (long place = 0; place < content.size(); place += step) {
      text.open(place, content.size());
      if (place > 0 && text.hasLine()) {
        text.nextLine(); // only its end is here
      }
      for (; text.offset() < place + BYTES_AT_A_PLACE && text.hasLine(); text.nextLine()) {
        if (text.peek() == '\t' || text.peek() == '#' || header.read() == Stop.RECORD) {
          continue;
        }
        text.skipToLineEnd();
        // A source line is followed by a frame too, but is indented.
        boolean hasChain = !header.words.isIndented() && text.isBeforeTab();
        with += header.hasTask() ? 1 : 0;
        without += header.lacksIds(hasChain) ? 1 : 0;
      }
    }
    return new TextSurvey(without <= with / 50);
  }

  static boolean startsLikeScript(Bytes content) {
    TextWindow text = new TextWindow(content);
    SampleHeader header = new SampleHeader(text, true);
    int lines = 0;
    int ofScript = 0;
    boolean hasPerfsHeader = false;
    text.open(0, content.size());
    for (; lines < LINES_TO_RECOGNIZE && text.hasLine(); text.nextLine()) {
      text.skip(ScriptSyntax.BYTE_ORDER_MARK);
      if (text.peek() == '#') {
        hasPerfsHeader |= text.skip("# captured on");
        continue;
      }
      boolean tabbed = text.peek() == '\t';
      if (header.read() != Stop.LINE_END) {
        return true;
      }
      LineWords words = header.words;
      if (words.count > 0) {
        boolean isFrame = words.isHex(0) && (tabbed || text.byteAt(words.frameEnd - 1) == ')');
        // A folded stack ends in a number, and its frames may hold anything.
        boolean mayBeFolded = !words.isIndented() && words.countOf(0, ";") > 0;
        lines++;
        ofScript += isFrame || (header.isTypical() && !mayBeFolded) ? 1 : 0;
      }
    }
    return lines == 0 ? hasPerfsHeader : ofScript * LEAST_SHARE >= lines;
  }
}
