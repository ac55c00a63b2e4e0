const { schema, csrf } = document.getElementById("api").dataset;

// The stock layout brings a second <main> and a sign-in box, and this page has its own of both.
const operationsOnly = ({ React }) => ({
  components: { OperationsOnly: ({ getComponent }) => React.createElement(getComponent("operations", true)) },
});

SwaggerUIBundle({
  url: schema,
  dom_id: "#api",
  plugins: [operationsOnly],
  layout: "OperationsOnly",
  // Otherwise it sends the schema's address to an outside checker.
  validatorUrl: null,
  syntaxHighlight: false,
  requestInterceptor(request) {
    if (![undefined, "GET"].includes(request.method)) request.headers["X-CSRFToken"] = csrf;
    return request;
  },
});
