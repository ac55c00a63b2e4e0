const { schema, csrf } = document.getElementById("api").dataset;

SwaggerUIBundle({
  url: schema,
  dom_id: "#api",
  // Otherwise it sends the schema's address to an outside checker.
  validatorUrl: null,
  defaultModelsExpandDepth: -1,
  syntaxHighlight: false,
  requestInterceptor(request) {
    if (![undefined, "GET"].includes(request.method)) request.headers["X-CSRFToken"] = csrf;
    return request;
  },
});
