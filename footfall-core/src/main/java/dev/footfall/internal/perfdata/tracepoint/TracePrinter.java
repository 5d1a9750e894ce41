package dev.footfall.internal.perfdata.tracepoint;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.TracepointFormat;
import dev.footfall.internal.perfdata.TracepointFormat.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Prints one tracepoint's records. Where its format cannot be followed, it lists their fields. */
public final class TracePrinter {
  private static final Conversion TEXT = new Conversion("", 0, -1, 0, "s");

  /** Fields may overlap and be printed many times, so a record's size does not bound its text. */
  private static final int LONGEST_TEXT = 1 << 18;

  private record Piece(Conversion conversion, PrintArgument argument) {}

  private final TracepointFormat format;
  private final @Nullable List<Piece> pieces;

  public TracePrinter(TracepointFormat format) {
    this.format = format;
    this.pieces = parse(format);
  }

  /**
   * The text of one record.
   *
   * @param kernel gives {@code function+0xoffset} for an address, or null
   */
  public String print(Bytes raw, LongFunction<@Nullable String> kernel) {
    if (pieces == null) {
      return fields(raw);
    }
    try {
      StringBuilder text = new StringBuilder();
      for (Piece piece : pieces) {
        if (text.length() > LONGEST_TEXT) {
          return text + "...";
        }
        text.append(piece.conversion().format(piece.argument().value(raw), kernel));
      }
      return text.toString();
    } catch (PrintArgument.Unsupported _) {
      return fields(raw);
    }
  }

  private String fields(Bytes raw) {
    StringJoiner text = new StringJoiner(" ");
    for (Map.Entry<String, Slot> field : format.slots().entrySet()) {
      if (text.length() > LONGEST_TEXT) {
        return text + "...";
      }
      if (!field.getKey().startsWith("common_")) {
        text.add(field.getKey() + "=" + Fields.value(field.getValue(), raw));
      }
    }
    return text.toString();
  }

  private static @Nullable List<Piece> parse(TracepointFormat format) {
    try {
      Tokens tokens = new Tokens(format.printFormat());
      if (!tokens.peek(0).startsWith("\"")) {
        return null;
      }
      return pieces(
          tokens.take().substring(1), tokens, new ExpressionParser(tokens, format.slots()));
    } catch (PrintArgument.Unsupported _) {
      return null;
    }
  }

  private static List<Piece> pieces(String template, Tokens tokens, ExpressionParser parser) {
    List<Piece> pieces = new ArrayList<>();
    int done = 0;
    for (Matcher match = Conversion.PATTERN.matcher(template); match.find(); done = match.end()) {
      pieces.add(literal(template.substring(done, match.start())));
      if (match.group().equals("%%")) {
        pieces.add(literal("%"));
      } else {
        tokens.expect(",");
        pieces.add(new Piece(Conversion.of(match), parser.expression()));
      }
    }
    pieces.add(literal(template.substring(done)));
    return pieces;
  }

  private static Piece literal(String text) {
    return new Piece(TEXT, _ -> text);
  }
}
