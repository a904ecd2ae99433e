// Starts an exported page. It is an ordinary script, since no module loads from a file: address.

{
  const { page } = document.currentScript.dataset;
  const map = document.createElement("script");
  map.type = "importmap";
  map.textContent = JSON.stringify({ imports: savedModules });
  document.head.append(map);
  import(`turnwire/static/${page}.js`);
}
