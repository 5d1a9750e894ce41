package dev.footfall.internal.demangle;

import static dev.footfall.internal.demangle.Node.phrase;
import static dev.footfall.internal.demangle.Node.text;

import java.util.ArrayList;
import java.util.List;

/** C++ constants: numbers, addresses, and the initializers of class and array values. */
final class LiteralGrammar {
  private final ItaniumParser parser;
  private final MangledText in;

  LiteralGrammar(ItaniumParser parser, MangledText in) {
    this.parser = parser;
    this.in = in;
  }

  Node literal() {
    in.expect('L');
    Node value = value();
    in.expect('E');
    return value;
  }

  private Node value() {
    if (in.accept("_Z") || in.accept('Z')) {
      return parser.encoding(Detail.DECLARATION);
    }
    if (in.accept("Dn")) {
      in.accept('0');
      return text("nullptr");
    }
    if (in.accept("Ul")) {
      Node declarator = parser.templates.closureSignature();
      parser.names.ordinal();
      return phrase("[]%{...}", declarator);
    }
    return switch (in.peek()) {
      case 'A' -> phrase("\"<%>\"", parser.types.type());
      case 'b' -> truth();
      case 'f', 'd', 'e' -> text(FloatLiterals.spell(in.next(), in.hexDigits()));
      case 'i' -> integer("");
      case 'j' -> integer("u");
      case 'l' -> integer("l");
      case 'm' -> integer("ul");
      case 'x' -> integer("ll");
      case 'y' -> integer("ull");
      case 'T' -> throw new Undecodable();
      default -> phrase("(%)%", parser.types.type(), text(in.signedDigits()));
    };
  }

  private Node truth() {
    if (in.accept("b0")) {
      return text("false");
    }
    Undecodable.unless(in.accept("b1"));
    return text("true");
  }

  private Node integer(String suffix) {
    in.next();
    return text(in.signedDigits().concat(suffix));
  }

  Node initializerList(Node type) {
    if (type instanceof Node.ArrayType array
        && array.element() instanceof Node.Text element
        && element.text().equals("char")) {
      int start = in.position();
      String string = StringLiterals.read(in);
      if (string != null) {
        return text(string);
      }
      in.seek(start);
    }
    List<Node> initializers = new ArrayList<>();
    while (!in.accept('E')) {
      initializers.add(initializer());
    }
    return phrase("%{%}", type, new Node.Items(initializers));
  }

  private Node initializer() {
    List<Node> designators = new ArrayList<>();
    while (in.sees('d', "ixX")) {
      designators.add(designator());
    }
    Node value = parser.expressions.expression();
    return designators.isEmpty() ? value : phrase("% = %", Node.joined(designators), value);
  }

  private Node designator() {
    return switch (in.take(2)) {
      case "di" -> phrase(".%", parser.names.sourceName());
      case "dx" -> phrase("[%]", parser.expressions.expression());
      default ->
          phrase("[% ... %]", parser.expressions.expression(), parser.expressions.expression());
    };
  }

  Node subobject() {
    Node type = parser.types.type();
    Node object = parser.expressions.expression();
    Node offset = offset();
    // Which union members lead there, and whether it is one past the end, are not shown.
    while (in.accept('_')) {
      in.digits();
    }
    in.accept('p');
    in.expect('E');
    return phrase("%.<% at offset %>", object, type, offset);
  }

  Node memberPointerConversion() {
    Node type = parser.types.type();
    Node member = parser.expressions.expression();
    offset();
    in.expect('E');
    return Precedence.UNARY.phrase("(%)(%)", type, member);
  }

  private Node offset() {
    return text(in.peek() == 'n' || MangledText.isDigit(in.peek()) ? in.signedDigits() : "0");
  }
}
