import js from '@eslint/js';

export default [
  js.configs.recommended,
  {
    rules: {
      // The type checker knows the browser's globals.
      'no-undef': 'off',
      eqeqeq: 'error',
      'prefer-const': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property, message: 'Names must stay text.' })),
      ],
    },
  },
];
