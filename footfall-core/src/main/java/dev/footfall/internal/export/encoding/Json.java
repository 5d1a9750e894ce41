package dev.footfall.internal.export.encoding;

import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.SerializableString;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.io.CharacterEscapes;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** Writes JSON in the two ways that the writers need. */
public final class Json {
  private static final JsonFactory FACTORY =
      JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

  private Json() {}

  /** Indented, with a final newline. */
  public static void document(OutputStream out, Consumer<JsonGenerator> content)
      throws IOException {
    write(new Indented(), out, content);
    out.write('\n');
  }

  /** Compact, and safe inside an HTML script element. */
  public static void embedded(OutputStream out, Consumer<JsonGenerator> content)
      throws IOException {
    write(
        ObjectWriteContext.empty(),
        out,
        json -> content.accept(json.setCharacterEscapes(new HtmlEscapes())));
  }

  /** Writes a property that is an array of strings. */
  public static JsonGenerator strings(JsonGenerator json, String name, Iterable<String> values) {
    json.writeArrayPropertyStart(name);
    values.forEach(json::writeString);
    return json.writeEndArray();
  }

  private static void write(
      ObjectWriteContext context, OutputStream out, Consumer<JsonGenerator> content)
      throws IOException {
    try (JsonGenerator json = FACTORY.createGenerator(context, out)) {
      content.accept(json);
    } catch (JacksonIOException e) {
      throw e.getCause();
    }
  }

  private static final class Indented extends ObjectWriteContext.Base {
    @Override
    public PrettyPrinter getPrettyPrinter() {
      Separators separators =
          Separators.createDefaultInstance()
              .withObjectNameValueSpacing(Separators.Spacing.AFTER)
              .withArrayEmptySeparator("")
              .withObjectEmptySeparator("");
      return new DefaultPrettyPrinter(separators).withArrayIndenter(new DefaultIndenter());
    }
  }

  private static final class HtmlEscapes extends CharacterEscapes {
    private final int[] codes = standardAsciiEscapesForJSON();

    HtmlEscapes() {
      codes['<'] = ESCAPE_STANDARD;
    }

    @Override
    public int[] getEscapeCodesForAscii() {
      return codes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      return null;
    }
  }
}
