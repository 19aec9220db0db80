function de(e,t,o){for(let[a,r]of Object.entries(t))a.startsWith("on")?e.addEventListener(a.slice(2),r):r!==!1&&r!=null&&e.setAttribute(a,r===!0?"":r);return y(e,o)}function y(e,...t){e.replaceChildren();for(let o of t.flat(1/0))o!=null&&o!==!1&&e.append(o);return e}function c(e,t={},...o){return de(document.createElement(e),t,o)}var g=e=>e.reduce((t,o)=>t*o,1),h=e=>!!(e.tiles||e.blocks);function k({shape:e,order:t,strides:o,tiles:a=[],blocks:r=[]}){let n=t.map(s=>({axis:s,step:1,extent:e[s],stride:o?.[s]}));if(o)return n;function l(s,i){let{axis:f,step:x,extent:p}=n[s];return n[s]={axis:f,step:x*i,extent:Math.ceil(p/i)},{axis:f,step:x,extent:i}}for(let s of a){for(;n.length<s.length;)n.unshift({axis:null,step:1,extent:1});
let i=n.length-s.length;n.push(...s.map((f,x)=>l(i+x,f)))}for(let[s,i]of r.toReversed())n.splice(t.length,0,l(t.indexOf(s),i));let d=1;for(let s of n.toReversed())[s.stride,d]=[d,d*Math.max(s.extent,1)];return n}var j=({axis:e,step:t,extent:o},a)=>e===null?0:Math.floor(a[e]/t)%o;function S(e,t,o){return t.reduce((a,r)=>a+j(r,o)*r.stride,e.offset??0)}function w(e){if(!e.strides)return g(k(e).map(({
extent:o})=>o));let t=e.shape.reduce((o,a,r)=>o+Math.max(e.strides[r]*(a-1),0),1);return Math.max((e.offset??0)+t,e.extent??0)}function*A(e){for(let t=0;t<g(e);t++)yield e.map((o,a)=>Math.floor(t/g(e.slice(a+1)))%o)}function pe(e,t){let o=t>3?4:2,a=e.tiles?.map(d=>d.map((s,i)=>Math.min(s,i===d.length-1?4:o))),r=e.blocks?.map(([d,s])=>[d,Math.min(s,4)]),n=(d,s)=>Math.max(...k(d).filter(i=>i.axis===
s).map(({step:i})=>i)),l=e.shape.map((d,s)=>{let[i,f]=[n(e,s),n({...e,tiles:a,blocks:r},s)];if(i===1)return Math.min(d,t);let x=Math.max(Math.ceil(d%i*f/i),Math.min(d%i,2)),p=d%i&&Math.min(x,f-1);return Math.min(Math.floor(d/i),p||t<3?1:2)*f+p});return{...e,shape:l,tiles:a,blocks:r}}function ce(e,t){let o=t.map(()=>0),[a,r,n]=[0,1,1],l=e.order.filter(s=>e.strides[s]!==0&&e.shape[s]>1).toReversed(),
d=(e.offset??0)+e.shape.reduce((s,i,f)=>s+Math.min(e.strides[f]*(i-1),0),0);for(let s of[...l,null]){let i=s===null?Math.max(w(e),n):Math.abs(e.strides[s]),f=d%i,x=[f>0,i-f>n].map(p=>p?Math.ceil(r/2):0);if([a,r,d]=[a+x[0],r+x[0]+x[1],d-f],s===null)break;o[s]=r*Math.sign(e.strides[s]),a-=Math.min(o[s]*(t[s]-1),0),[r,n]=[r*t[s],i*e.shape[s]]}return{...e,shape:t,strides:o,offset:a,extent:r}}function R(e){
let t=o=>g(o.shape)<=144&&w(o)<=288;if(g(e.shape)<=144&&w(e)<=1e4)return e;for(let o of[4,3,2]){let a=e.shape.map(n=>Math.min(n,o)),r=h(e)?pe(e,o):e.strides?ce(e,a):{...e,shape:a};if(t(r))return r}return null}var fe=/^[+-]?\d+$/,I=4096,B=(e,t,o)=>e?.with(t,e[o]).with(o,e[t]);function N(e){let t=k(e);return e.shape.map((o,a)=>t.find(r=>r.axis===a).stride)}var P=(e,t)=>({...e,order:B(e.order,t-1,t)});function V(e,t){let[o,a,r]=[e.shape,e.names,e.strides].map(l=>B(l,t-1,t)),n=e.order.map(l=>l===t?t-1:l===t-1?t:l);return{...e,shape:o,names:a,strides:r,order:n}}var U=({shape:e,order:t,names:o,bits:a})=>({shape:e,
order:t,names:o,bits:a}),O=({tiles:e=[]})=>e.map(t=>`(${t})`).join("");function D(e,t){if(!t.trim())return{...e,tiles:void 0};if(e.strides)throw new RangeError("A view has no memory of its own to tile. Press Copy it first.");if(e.blocks)throw new RangeError("It is stored in blocks already.");let a=t.replace(/^\s*T?\s*\(|\)\s*$/g,"").split(/\)\s*\(/).map(r=>r.split(/[,x×]/).map(Number));if(!a.flat().
every(r=>Number.isInteger(r)&&r>0&&r<=I))throw new RangeError(`A tile is a list of sizes from 1 to ${I}, such as 2,4.`);return{...e,tiles:a}}function xe(e,t,o){let a=e.split(":").map(p=>p.trim());if(!e||a.length>3||a.some(p=>p&&!fe.test(p)))throw new RangeError(`\u201C${e}\u201D is no index or slice. Write them as NumPy does: 1:3, ::2, 0`);let[r,n,l=1]=a.map(p=>p?Number(p):void 0);if(a.length===1){
if(r<-t||r>=t)throw new RangeError(`Axis ${o} has size ${t}, so it has no ${r}.`);return{start:r<0?r+t:r}}if(l===0)throw new RangeError("A slice's step cannot be 0.");let[d,s]=l>0?[0,t]:[-1,t-1],i=p=>Math.min(Math.max(p<0?p+t:p,d),s),f=r===void 0?l>0?d:s:i(r),x=n===void 0?l>0?s:d:i(n);return{start:f,step:l,count:Math.max(Math.ceil((x-f)/l),0)}}function W(e,t){let o=t.replace(/^\s*\w*\[|\]\s*$/g,"").
replace(/,\s*$/,"");if(!o.trim())return e;if(h(e))throw new RangeError("A slice is made with strides, and tiles or blocks have none.");let a=o.split(",").map(f=>f.trim()),r=a.includes("...")?a.indexOf("..."):a.length,n=e.shape.length-a.length+(r<a.length?1:0);if(n<0)throw new RangeError(`That is too many indices: the shape is (${e.shape.join(", ")}).`);let l=a.toSpliced(r,1,...Array(n).fill(":")),
[d,s]=[l.map((f,x)=>xe(f,e.shape[x],x)),N(e)],i=[...d.keys()].filter(f=>d[f].count!==void 0);return{bits:e.bits,names:e.names&&i.map(f=>e.names[f]),shape:i.map(f=>d[f].count),strides:i.map(f=>s[f]*d[f].step),order:e.order.filter(f=>i.includes(f)).map(f=>i.indexOf(f)),offset:d.reduce((f,{start:x},p)=>f+x*s[p],e.offset??0),extent:w(e)}}var v=(e,t)=>e.names?.[t]||`axis ${t}`,z=e=>`(${e.join(", ")})`,T=e=>e.toLocaleString("en");function H(e){let{order:t,tiles:o,blocks:a}=e,r=i=>e.names?.every(Boolean)?e.names[i]:String.fromCharCode(97+i),n=i=>a.some(([f])=>f===i),l=a&&[...t.map(i=>n(i)?r(i).toUpperCase():r(i).toLowerCase()),...a.map(([i,f])=>`${f}${r(i).toLowerCase()}`)],d=h(e)?null:N(e),s=t.length>0&&e.names?.every(Boolean);return[
["shape",z(e.shape)],["dim order",z(t)],["strides",d?`${z(d)} in elements`:"none can describe it"],d&&e.bits%8===0&&["in bytes",z(d.map(i=>i*e.bits/8))],e.offset>0&&["offset",e.offset],(s||l)&&["letters",(l??t.map(r)).join("")],!e.strides&&!a&&["XLA",`{${t.toReversed()}${o?`:T${O(e)}`:""}}`]].filter(Boolean)}function X(e){let[t,o]=[g(e.shape),w(e)],a=e.order.filter(l=>e.shape[l]===1),r=g(a.map((l,d)=>e.
shape.length-d)),n=e.strides?.some((l,d)=>l===0&&e.shape[d]>1);return[h(e)&&o>t&&`Padding fills ${T(o-t)} of its ${T(o)} cells.`,e.strides&&!n&&t>0&&o>t&&`It is a view of ${T(t)} of ${T(o)} cells. The hollow ones are not its own.`,n&&"A stride of 0 puts several elements in one cell.",!h(e)&&t>0&&r>1&&`${a.map(l=>v(e,l)).join(" and ")} ${a.length>1?"have":"has"} size 1, so ${r} dim orders describe \
these same bytes.`].filter(Boolean)}function F(e,t){let o=h(e)?k(e):k(e).toSorted((l,d)=>l.axis-d.axis),a=o.filter(({extent:l})=>l>1||!h(e)).map(l=>`${j(l,t)}\xD7${l.stride}`),r=S(e,o,t),n=e.bits?`, byte ${Math.floor(r*e.bits/8)}`:"";return`[${t.join(", ")}] \u2192 ${[...e.offset?[e.offset]:[],...a].join(" + ")||0} = ${r}${n}`}var me=3;function he(e,t){let o=Math.ceil(e/t);return[...o>me?[t,null]:Array(o-1).fill(t),e-(o-1)*t]}function G(e){let[t]=e.tiles;if(t.length>2)return null;let o=[-2,-1].map(p=>e.order.at(p)),[a,r]=[o.map(p=>e.shape[p]??1),[t.at(-2)??1,t.at(-1)]],[n,l]=[0,1].map(p=>he(a[p],r[p]));function d(p,m){if(p===null||m===null)return c("span",{class:"more"},p===null?"\u22EE":"\u22EF");let b=c("span",{class:"\
fill"});return[b.style.height,b.style.width]=[`${100*p/r[0]}%`,`${100*m/r[1]}%`],c("span",{class:"tile"},b,c("b",{},`${p}\xD7${m}`))}let s=c("div",{class:"tiles"},n.map(p=>l.map(m=>d(p,m))));s.style.setProperty("--columns",l.length);let i=o.flatMap((p,m)=>p===void 0?[]:`${v(e,p)} ${a[m]}`),f=[0,1].map(p=>Math.ceil(a[p]/r[p]).toLocaleString("en")),x=`${i.join(" \xD7 ")||"One element"} takes ${f.join(
"\xD7")} tiles of ${r.join("\xD7")}`;return[c("h4",{},`${x}; what is hatched is padding`),s]}var ue=8,ge="Point at an element or a cell.",ve=24;function be({shape:e,names:t}){return[t?.indexOf("C")??-1,Math.max(e.length-3,0),...e.keys()].find(a=>e[a]>1)??0}function we(e,t,o,a){let r=c("span",{class:`cell order-${(e[o]??0)%ue}`},a),n=e.reduce((l,d,s)=>s===o?l:l*t.shape[s]+d,0);return r.style.setProperty("--tint",`${14+46*n*(t.shape[o]??1)/g(t.shape)}%`),r}function ke(e,t){let[o,a]=[e.shape.
at(-2)??1,e.shape.at(-1)??1];return[...A(e.shape.slice(0,-2))].map((r,n)=>{let l=c("div",{class:"grid"},t.slice(n*o*a,(n+1)*o*a));l.style.setProperty("--columns",a);let d=r.map((s,i)=>e.shape[i]>1&&`${v(e,i)}=${s}`);return c("figure",{},c("figcaption",{},d.filter(Boolean).join(" ")),l)})}function ye(e,t){let o=h(e)?"pad":"gap",a=n=>n>ve?c("span",{class:`cell ${o} run`},c("b",{},`${n.toLocaleString(
"en")} cells`)):Array.from({length:n},()=>c("span",{class:`cell ${o}`})),r=[...t.keys(),w(e)].sort((n,l)=>n-l);return r.map((n,l)=>[a(n-(r[l-1]??-1)-1),t.get(n)?.[0]])}function $e(e,t){let[o,a]=[k(t),be(t)],r=c("code",{class:"arithmetic"},ge),n=t!==e&&h(e),l=t===e||n,d=new Map,s=[],i=[...A(t.shape)].map(x=>{let p=S(t,o,x),[m,b]=[0,1].map(()=>we(x,t,a,l?p:""));d.set(p,[...d.get(p)??[b],m]);for(let C of[
m,b])C.addEventListener("pointerenter",()=>{for(let M of s)M.classList.remove("lit");s=d.get(p);for(let M of s)M.classList.add("lit");r.textContent=(n?"In the miniature, ":"")+F(n?t:e,x)});return m}),f=["Elements",t!==e&&`, in miniature as ${t.shape.join("\xD7")}`,n&&t.tiles&&` with tiles of ${t.tiles[0].join("\xD7")}`,l&&`, each with its offset${n?" there":""}`,t.shape.length>1&&`; a colour for e\
ach ${v(t,a)}`];return[c("h4",{},f),c("div",{class:"planes"},ke(t,i)),c("h4",{},"Memory, in reading order"),c("div",{class:"strip"},ye(t,d)),r]}function q(e){if(g(e.shape)===0)return c("p",{},"It has no elements.");let t=R(e);return[e.tiles&&G(e),t?$e(e,t):c("p",{},"It has too many axes to draw its elements.")]}var Me="Axes in memory, outermost first. \u21C4 stores two the other way round.",Ee="Axes as they are indexed. It is a view, so \u21C4 transposes it and moves nothing.";function Oe(e,t){let o=e.strides?[...e.shape.keys()]:e.order,a=r=>{let n=`Swap ${v(e,o[r-1])} and ${v(e,o[r])}`;return c("button",{class:"swap",title:n,"aria-label":n,onclick:()=>t(e.strides?V(e,r):P(e,r),r)},"\u21C4")};return o.map(
(r,n)=>[n>0&&a(n),c("span",{class:"axis"},c("b",{},v(e,r)),` ${e.shape[r]}`)])}function K(e,t){let[o,a,r]=[c("div",{class:"picture"}),c("h4"),c("div",{class:"axes"})],[n,l]=[c("div"),c("div",{class:"buttons"})],d=c("p",{class:"worse",role:"status"}),s=u=>c("input",{placeholder:u,spellcheck:"false",oninput:()=>L()}),[i,f]=[s("1:3, ::2"),s("2,4")],x=c("div",{class:"fields"},c("label",{},"Slice",i),c(
"label",{},"Tile",f)),[p,m]=[e,e];function b(u){[p,i.value,f.value]=[u,"",O(u)],L()}function C(u,E){p=u,L(),r.querySelectorAll(".swap")[E-1].focus({preventScroll:!0})}function M(u,E){return c("button",{onclick:()=>{b(E),i.focus({preventScroll:!0})}},u)}function L(){try{m=W(D(p,f.value),i.value),d.textContent=""}catch($){if(!($ instanceof RangeError))throw $;d.textContent=$.message}let u=!i.value&&
f.value===O(e),E=!p.strides&&String(p.order)!==String(e.order),_=t&&u&&E&&p.shape===e.shape;a.textContent=p.strides?Ee:Me,a.hidden=p.shape.length<2,y(o,q(m)),y(r,Oe(p,C)),y(l,_&&c("button",{onclick:()=>t(p.order)},"Pin this order"),m.strides&&M("Copy it",U(m)),(p!==e||!u)&&M("Start again",e)),y(n,c("dl",{},H(m).map(([$,le])=>[c("dt",{},$),c("dd",{},le)])),X(m).map($=>c("p",{class:"muted"},$)))}b(e);
let se=c("div",{class:"words"},a,r,x,d,l,n);return c("div",{class:"memory"},o,se)}var Q=`/* Drawing. The text sizes here match the widths that scene.py reserves. */

.drawing { position: relative; flex: 1; min-height: 0; }
.canvas { position: absolute; inset: 0; background: var(--canvas); cursor: grab; touch-action: none; user-select: none; }
.canvas:focus-visible { outline: 1px solid var(--accent); }
.canvas svg { display: block; }
.canvas [data-box] { cursor: pointer; }
.canvas text { fill: var(--ink); text-anchor: middle; }

.frame { fill: var(--frame); stroke: var(--rule); vector-effect: non-scaling-stroke; }
.canvas .frame-title { fill: var(--muted); font: 10.5px var(--mono); text-anchor: start; stroke: var(--frame); stroke-width: 5; stroke-linejoin: round; paint-order: stroke; }
.frame.backward, .legend .backward { fill: var(--backward-soft); stroke: var(--backward); stroke-opacity: 0.45; }
.outlines-only .frame { fill: var(--rule); stroke: none; }
.outlines-only .frame.backward { fill: color-mix(in srgb, var(--backward) 35%, var(--canvas)); }
.outlines-only .frame.copying { fill: var(--copy); }
.outlines-only .edge { display: none; }

.edge .line { fill: none; stroke: var(--order); stroke-width: var(--width, 2); stroke-dasharray: var(--dash, none); }
.edge .head { fill: var(--order); }
.edge.wraps { opacity: 0.45; }

.box rect { fill: var(--raised); stroke: var(--edge); }
.box .title { font-size: 12.5px; font-weight: 600; }
.canvas .box .name { fill: var(--muted); font: 10px var(--mono); }
.box.input rect, .box.output rect { fill: var(--frame); stroke: var(--ink); stroke-width: 1.3; }
.box.moves rect { fill: var(--copy-soft); stroke: var(--copy); }
.box:is(.unmodelled, .unsure) rect { fill: var(--warn-soft); stroke: var(--warn); stroke-dasharray: 4 2; }
.box.error rect { fill: var(--copy-soft); stroke: var(--copy); stroke-width: 2.5; stroke-dasharray: 6 3; }
.box.check rect { stroke: var(--order-4); stroke-width: 1.6; stroke-dasharray: 2 2; }
.bundle { cursor: zoom-in; }
.fold { cursor: zoom-out; }
.fold circle { fill: var(--raised); stroke: var(--edge); }
.fold:hover circle { stroke: var(--accent); }
.fold path { stroke: var(--muted); stroke-width: 1.5; }
.box.pruned { opacity: 0.35; }
.box:hover rect { stroke: var(--accent); }
.box.has rect { fill: var(--accent-soft); stroke: var(--accent); stroke-width: 2; }
.box.needs rect { fill: var(--needs-soft); stroke: var(--needs); stroke-width: 2; stroke-dasharray: 7 2; }
.box:is(.found, .traced) rect { stroke: var(--accent); stroke-width: 2; }
.dimmed .box:not(.selected, .has, .needs, .traced, .found) { opacity: 0.3; }
.dimmed :is(.pill, .edge, .copies) { opacity: 0.55; }
.box.selected rect { stroke: var(--accent); stroke-width: 3; }

.pill rect { fill: color-mix(in srgb, var(--order) 13%, var(--frame)); stroke: color-mix(in srgb, var(--order) 45%, var(--frame)); }
.pill text { font: 10.5px var(--mono); }
.pill .letters { fill: var(--order); font-weight: 700; }
.pill .digits { fill: var(--muted); }
.pill:is(.stub, .onward) rect { fill: var(--frame); stroke: var(--order); stroke-dasharray: 2 2; }
.pill.pinned rect { fill: var(--order); stroke: var(--ink); stroke-width: 2; }
.canvas .pill.pinned :is(text, tspan) { fill: var(--paper); }
.pill.changed:not(.pinned) rect { stroke: var(--order); stroke-width: 2.5; }
.pill.flash rect { animation: flash 1.1s var(--delay) ease-out; }
@keyframes flash { from { stroke: var(--order); stroke-width: 12; stroke-opacity: 0.5; } }

.mark { stroke-linejoin: round; }
.mark.explicit, .mark.in-kernel { fill: var(--copy); stroke: var(--frame); stroke-width: 1; }
.mark.inserted { fill: var(--frame); stroke: var(--copy); stroke-width: 2.5; }
.pill .growth { fill: var(--warn); font-weight: 700; }
.badge { fill: var(--copy); }
.canvas .badge-text { fill: var(--on-copy); font-size: 10px; font-weight: 650; }

.far text, .far .badge, .far .fold { display: none; }
.far .pill rect { fill: var(--order); stroke: none; }
.far .edge .line { stroke-width: 1; stroke-dasharray: none; vector-effect: non-scaling-stroke; }
.far .box rect { stroke-width: 0.5; vector-effect: non-scaling-stroke; }
.far .box:is(.selected, .error, .unmodelled, .found) rect { stroke-width: 3; }
.far .mark { stroke: var(--copy); transform: scale(2.4); transform-box: fill-box; transform-origin: center; }

.zoom { position: absolute; bottom: 10px; left: 10px; display: flex; gap: 4px; }
.zoom button { min-width: 28px; padding: 2px 8px; box-shadow: 0 1px 3px var(--shadow); }
.minimap { position: absolute; right: 10px; bottom: 10px; border-radius: 4px; outline: 1px solid var(--edge); background: var(--paper); box-shadow: 0 1px 6px var(--shadow); cursor: crosshair; touch-action: none; }
.minimap.hidden { display: none; }
.minimap .land { fill: var(--rule); }
.minimap .dots { stroke: var(--copy); stroke-width: 3; stroke-linecap: round; vector-effect: non-scaling-stroke; }
.minimap .lens { fill: var(--accent); fill-opacity: 0.15; stroke: var(--accent); stroke-width: 1.5; vector-effect: non-scaling-stroke; }

.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; padding: 5px 12px; border-block: 1px solid var(--rule); font-size: 11.5px; }
.legend > span { display: flex; align-items: center; gap: 5px; white-space: nowrap; }
.legend .spacer { flex: 1; }

@media (prefers-reduced-motion: reduce) {
  .pill.flash rect { animation: none; }
}
`;var J=`/* Frame */

* { box-sizing: border-box; }
[hidden] { display: none !important; }

.explorer {
  position: relative; display: flex; flex-direction: column; height: 100%; overflow: hidden; container-type: inline-size;
  border: 1px solid var(--rule); border-radius: 8px; background: var(--paper); color: var(--ink);
  font: 13px/1.45 Inter, system-ui, -apple-system, "Segoe UI", sans-serif; text-align: left;
}
:host(#explorer) .explorer { border-width: 1px 0 0; border-radius: 0; }
.explorer.alone { padding: 12px 16px; }

.explorer.slow::after {
  content: ""; position: absolute; top: 0; left: -30%; width: 30%; height: 3px; background: var(--accent);
  animation: busy 1s linear infinite;
}
@keyframes busy { to { transform: translateX(433%); } }

/* A change in one of these then lays out and paints nothing of the others. */
.drawing, .scroller, aside { contain: strict; }

main { display: flex; flex: 1; min-height: 0; }
.stage { display: flex; flex: 1; flex-direction: column; min-width: 0; min-height: 0; }
.muted { color: var(--muted); }
code, .link { font: 11.5px/1.4 var(--mono); overflow-wrap: anywhere; }

button, select, input {
  padding: 3px 9px; border: 1px solid var(--rule); border-radius: 6px; background: var(--paper); color: inherit;
  font: inherit;
}
button, select, summary { cursor: pointer; }
button:hover:enabled, select:hover { border-color: var(--accent); }
button:disabled { cursor: default; opacity: 0.45; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -1px; }
.link, .close { padding: 0; border: 0; background: none; text-align: left; }
.link { color: var(--accent); cursor: pointer; }
.link:hover { text-decoration: underline; }
.close { padding: 0 4px; color: var(--muted); font-size: 18px; line-height: 1; }

/* Toolbar */

header { display: flex; align-items: center; gap: 8px 16px; padding: 8px 12px; border-bottom: 1px solid var(--rule); }
.model { flex: 1 1 0; min-width: 0; font-size: 11.5px; }
.model > * { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
h1 { margin: 0; font-size: 15px; font-weight: 650; }

.totals { display: flex; gap: 6px; }
.total { display: grid; gap: 1px; width: 168px; padding: 5px 9px 7px; text-align: left; }
.total[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.total .row { display: flex; align-items: baseline; justify-content: space-between; gap: 6px; color: var(--muted); font-size: 11px; white-space: nowrap; }
.total .strategy { color: var(--ink); font-size: 12px; font-weight: 550; }
.total b { color: var(--ink); font-size: 16px; font-weight: 650; font-variant-numeric: tabular-nums; }
.total .bar { display: flex; overflow: hidden; height: 3px; border-radius: 2px; background: var(--rule); }
.total .bar .moved { background: var(--copy); }
.total .bar .padding { background: var(--padding); }
.padding, .total .row.padding { color: var(--warn); }
.change { overflow: hidden; font-weight: 600; text-overflow: ellipsis; }
.worse { color: var(--copy); }
.better { color: var(--good); }

.settings { display: grid; gap: 4px; font-size: 12px; }
.settings > * { display: flex; align-items: center; gap: 6px; }
.settings label { color: var(--muted); }
.settings select { max-width: 130px; color: var(--ink); font-weight: 600; }
.settings input { width: 96px; }
.settings :is(button, select, input) { flex: 1; padding: 2px 8px; }

.notice { padding: 5px 8px; border-radius: 6px; background: var(--raised); overflow-wrap: anywhere; }
.notice.error { background: var(--copy-soft); color: var(--copy); }
.notice:is(.note, .unmodelled, .unsure) { background: var(--warn-soft); color: var(--warn); }
.banner { display: flex; align-items: center; gap: 6px; padding: 5px 12px; border-bottom: 1px solid var(--rule); border-radius: 0; }
.banner > span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.banner > button { flex: none; }
.flag { padding: 0 9px; border: 0; border-radius: 10px; background: var(--warn); color: var(--paper); font-size: 12px; font-weight: 650; }
.flag.error { background: var(--copy); }
.flag:is(.check, .open) { background: var(--order-4); }

.message {
  position: absolute; top: 10px; left: 50%; width: max-content; max-width: 80%; padding: 6px 12px; border-radius: 8px;
  background: var(--ink); color: var(--paper); box-shadow: 0 2px 10px var(--shadow); cursor: pointer; overflow-wrap: anywhere;
  transform: translateX(-50%);
}
.message.working { display: flex; align-items: center; gap: 12px; cursor: default; }
.message.working button { padding: 0 9px; color: var(--ink); }
.message.error { background: var(--copy); color: var(--on-copy); }

/* Commands */

nav { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 8px; padding: 5px 12px; border-bottom: 1px solid var(--rule); font-size: 12px; }
nav button { padding: 2px 9px; white-space: nowrap; }
nav button:has(+ .joined) { border-radius: 6px 0 0 6px; }
nav .joined { margin-left: -9px; border-radius: 0 6px 6px 0; }
:is(nav, .buttons) button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.search { position: relative; flex: 1; min-width: 150px; }
.search input { width: 100%; padding: 2px 9px; }
.search input::-webkit-search-cancel-button { display: none; }
.count { color: var(--muted); font-size: 11.5px; font-variant-numeric: tabular-nums; white-space: nowrap; }
.search .count { position: absolute; top: 3px; right: 8px; }
.help { position: absolute; top: 8px; right: 10px; grid-template-columns: auto 1fr auto 1fr; max-height: 90%; margin: 0; padding: 10px 14px; overflow: auto; border: 1px solid var(--edge); border-radius: 8px; background: var(--paper); box-shadow: 0 2px 10px var(--shadow); }
.help dd { font: inherit; font-size: 12px; }
kbd { padding: 0 5px; border: 1px solid var(--edge); border-radius: 4px; color: var(--ink); font: 11px var(--mono); }

/* Tables */

.tables { display: flex; flex: none; flex-direction: column; height: 22%; min-height: 96px; max-height: 210px; }
.tables > .bar { display: flex; align-items: center; justify-content: space-between; padding: 0 12px 0 4px; }
.tabs button { padding: 3px 8px 2px; border: 0; border-bottom: 2px solid transparent; border-radius: 0; font-size: 12px; }
.tabs button[aria-selected="true"] { border-color: var(--accent); font-weight: 600; }
.scroller { position: relative; flex: 1; overflow: auto; }
table { width: 100%; border-collapse: collapse; font-size: 12px; table-layout: fixed; }
th, td { padding: 2px 6px 2px 12px; overflow: hidden; text-align: left; text-overflow: ellipsis; white-space: nowrap; }
th { position: sticky; top: 0; z-index: 1; background: var(--raised); color: var(--muted); font-size: 11px; font-weight: 550; }
th button { width: 100%; padding: 0; border: 0; background: none; text-align: left; }
th[aria-sort="descending"] button::after { content: " \u2193"; }
th[aria-sort="ascending"] button::after { content: " \u2191"; }
tr[data-box] { cursor: pointer; }
tr[data-box]:hover { background: var(--raised); }
tr[data-box].selected { background: var(--accent-soft); }
td.tail, td.orders { font: 11.5px var(--mono); }
td.whole { overflow-wrap: anywhere; white-space: normal; }
td.tail { direction: rtl; }
td.size span:first-child { display: inline-block; width: 58px; font-variant-numeric: tabular-nums; text-align: right; }
.size-bar { display: inline-block; height: 7px; margin-left: 6px; border-radius: 2px; background: var(--copy); opacity: 0.7; width: 36px; transform: scaleX(max(var(--value) / var(--largest), 0.03)); transform-origin: left; }
.plain .size-bar { background: var(--order-plain); }
td.kind svg { margin-right: 4px; vertical-align: -3px; }
tr.wide td { padding-block: 10px; color: var(--muted); }

@container (max-width: 880px) {
  header { flex-wrap: wrap; }
  .totals { flex: 1 0 100%; order: 1; }
  .total { flex: 1; width: 0; }
  .settings { display: flex; gap: 8px; }
}
`;var Y=`/* On a phone the parts stand one below the other, each as tall as it needs, and the page scrolls. */

@container (max-width: 640px) {
  main { flex-direction: column; overflow-y: auto; }
  .stage { display: contents; }
  main > *, .stage > * { flex: none; }
  .drawing { flex: none; height: clamp(320px, 60svh, 520px); }
  aside { width: auto; contain: none; overflow: visible; border-left: 0; }
  .tables { order: 1; height: 280px; max-height: none; border-top: 1px solid var(--rule); }
  .stepper p { height: 8.8em; }
  .total .row { flex-direction: column; gap: 0; white-space: normal; }
  .settings { flex-wrap: wrap; }
  .help { left: 10px; grid-template-columns: auto 1fr; }
  .minimap { display: none; }
  .scroller table { table-layout: auto; }
  .scroller :is(th, td):is(:nth-child(3), :nth-child(5)) { display: none; }
}

/* On paper, \`.paper\` takes the place of all that scrolls. */

.paper { display: none; }

@media print {
  .explorer, :host(#explorer) .explorer { display: block; height: auto; overflow: visible; border: 0; container-type: normal; print-color-adjust: exact; }
  main, .settings, .banner, .paper .fold { display: none; }
  header { flex-wrap: wrap; padding-inline: 0; break-inside: avoid; }
  .paper { display: block; }
  .paper h2 { margin: 14px 0 4px; break-after: avoid; }
  .paper table { font-size: 11px; table-layout: auto; }
  .paper :is(th, td) { position: static; border-bottom: 1px solid var(--rule); direction: ltr; overflow-wrap: anywhere; white-space: normal; }
  .paper :is(th, td.size, td.kind) { white-space: nowrap; }
  .paper tr { break-inside: avoid; }
  .paper .legend { margin-bottom: 8px; break-after: avoid; }
  .paper .canvas { position: static; background: none; column-gap: 10px; }
  .paper .canvas svg { max-width: 100%; margin: 0 auto 4px; break-inside: avoid; }
}
`;var Z=`/* The stepper, between the commands and the drawing. Its height is fixed, so that the drawing never jumps. */

.stepper { padding: 6px 12px; border-bottom: 1px solid var(--rule); background: var(--raised); }
.stepper > div { display: flex; align-items: center; gap: 5px; }
.stepper > div button { min-width: 30px; padding: 1px 9px; }
.stepper button:nth-child(2):not(.link) { width: 60px; }
.stepper input { flex: 1; min-width: 0; margin: 0 6px; padding: 0; accent-color: var(--accent); }
.stepper p { height: 4.4em; margin: 4px 0 0; overflow: auto; }
.stepper:not([hidden]) ~ .tables { display: none; }
.action { margin-right: 6px; padding: 0 7px; border-radius: 9px; background: var(--accent); color: var(--paper); font-size: 11.5px; font-weight: 650; }
.action.seed { background: var(--good); }
.action.stop { background: var(--warn); }
.action:is(.copy, .fail) { background: var(--copy); }
`;var ee=`/* The memory view */

.memory { --cell: 17px; display: flex; flex-direction: column-reverse; margin-top: 4px; }
.alone .memory { --cell: 26px; flex-flow: row wrap; gap: 0 32px; margin: 0; }
.alone .picture { flex: 1 1 420px; min-width: 0; }
.alone .words { flex: 0 1 320px; }
.memory h4 { margin: 8px 0 4px; color: var(--muted); font-size: 11.5px; font-weight: 550; }
.memory p { margin: 6px 0; font-size: 12px; }

.axes { display: flex; flex-wrap: wrap; align-items: center; gap: 2px; }
.axis { padding: 2px 8px; border: 1px solid var(--edge); border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); }
.swap { padding: 0 4px; border-color: transparent; color: var(--accent); }

.planes { display: flex; flex-wrap: wrap; gap: 4px 10px; overflow-x: auto; }
.planes figure { margin: 0; padding: 2px; }
.planes figcaption { color: var(--muted); font: 10px/1.4 var(--mono); }
.grid, .strip { display: grid; gap: 1px; }
.grid { grid-template-columns: repeat(var(--columns), var(--cell)); }
.strip { grid-template-columns: repeat(auto-fill, var(--cell)); row-gap: 4px; }
.cell { height: var(--cell); border-radius: 2px; background: color-mix(in srgb, var(--order) var(--tint), var(--paper)); box-shadow: inset 0 -2px var(--order); font: calc(var(--cell) * 0.42 + 1px) / var(--cell) var(--mono); text-align: center; cursor: crosshair; }
.cell.gap { box-shadow: inset 0 0 0 1px var(--edge); }
.cell.pad, .tile { background: repeating-linear-gradient(135deg, var(--padding) 0 1px, var(--warn-soft) 1px 5px); }
.cell.lit { z-index: 1; outline: 2px solid var(--ink); }
.arithmetic { display: block; min-height: 2.8em; margin-top: 8px; }
.alone .arithmetic { min-height: 0; font-size: 13px; }
.cell.run { grid-column: span 4; cursor: default; }
.cell.run b, .tile b { padding: 0 3px; border-radius: 3px; background: var(--paper); font-weight: 400; }

.tiles { display: grid; grid-template-columns: repeat(var(--columns), minmax(0, 130px)); gap: 3px; }
.tiles .more { color: var(--muted); text-align: center; place-self: center; }
.tile { position: relative; height: 34px; border: 1px solid var(--edge); }
.tile .fill { display: block; min-width: 2px; min-height: 2px; background: color-mix(in srgb, var(--order-0) 55%, var(--paper)); }
.tile b { position: absolute; right: 2px; bottom: 2px; font: 10px var(--mono); }

.memory .fields { display: flex; gap: 8px; margin-top: 8px; }
.memory label { display: flex; flex: 1; align-items: center; gap: 5px; color: var(--muted); font-size: 12px; }
.memory label:first-child { flex: 1.5; }
.memory input { flex: 1; width: 0; padding: 2px 6px; color: var(--ink); font: 11.5px/1.4 var(--mono); }
.memory :is(p, .buttons):empty { margin: 0; }
`;var te=`/* Side panel */

aside { display: flex; flex: none; flex-direction: column; width: clamp(290px, 30%, 400px); border-left: 1px solid var(--rule); font-size: 12.5px; }
.page { flex: 1; min-height: 0; padding: 12px 14px; overflow: auto; }
.dock { flex: none; max-height: 50%; padding: 6px 14px 8px; overflow: auto; border-top: 1px solid var(--rule); }
.dock h3 { margin: 0; }
.dock .buttons { margin-top: 4px; }
.dock [aria-invalid="true"] { border-color: var(--copy); color: var(--copy); }
aside p { margin: 6px 0; }
.page > section:not(:first-child), .panel-head + * { margin-top: 14px; }
.panel-head { display: flex; align-items: flex-start; justify-content: space-between; }
.panel-head code { color: var(--muted); }
h2 { margin: 0; font-size: 15px; font-weight: 650; overflow-wrap: anywhere; }
h3 { margin: 0 0 4px; color: var(--muted); font-size: 12px; font-weight: 600; }
h3 code { color: var(--ink); }
.chip { margin-left: 6px; padding: 1px 7px; border-radius: 9px; background: color-mix(in srgb, var(--order) 14%, transparent); color: var(--order); font: 700 11px var(--mono); }

dl { display: grid; grid-template-columns: auto 1fr; gap: 1px 10px; margin: 6px 0 0; }
dt { color: var(--muted); font-size: 12px; }
dd { margin: 0; font: 11.5px/1.5 var(--mono); overflow-wrap: anywhere; }
ol, ul { margin: 0; padding-left: 20px; }
ul { padding: 0; list-style: none; }
li { margin: 3px 0; }
li::marker, summary { color: var(--muted); font-size: 11.5px; }
li.pin { display: flex; align-items: flex-start; justify-content: space-between; gap: 8px; }
li.pin > :last-child:not(:first-child) { flex: none; }

.card { margin-top: 10px; padding: 8px 10px; border-radius: 8px; background: var(--copy-soft); overflow-wrap: anywhere; }
.card > svg { margin-right: 4px; vertical-align: -2px; }
.card > b { color: var(--copy); }
.card dl { gap: 5px 8px; }
.card dt { padding-top: 1px; font-size: 11px; font-weight: 650; }
.card dd:not([data-label="line"], [data-label="code"], [data-label="module"]) { font: inherit; }
dt[data-label="has"] { color: var(--accent); }
dt[data-label="needs"] { color: var(--needs); }

.source-text { display: block; color: var(--muted); overflow-wrap: anywhere; }
aside p.note { color: var(--warn); }
.buttons { display: flex; flex-wrap: wrap; gap: 4px; margin-top: 8px; font-size: 12px; }
.crumbs { margin-top: 14px; }
aside pre { margin: 6px 0 0; padding: 6px 8px; border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); white-space: pre-wrap; overflow-wrap: anywhere; }

.size-fields label { display: flex; align-items: center; gap: 8px; margin: 3px 0; }
.size-fields code { flex: 2; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.size-fields input { flex: 3; width: 0; font: 11.5px/1.4 var(--mono); }

.picker { display: flex; flex-wrap: wrap; gap: 4px; margin: 6px 0; }
.picker button, .picker input { padding: 3px 8px; font: 11.5px/1.4 var(--mono); }
.picker button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent); color: var(--paper); font-weight: 700; }
.picker small { display: block; color: var(--muted); font-size: 10px; font-weight: 400; }
.picker small.worse { color: var(--copy); }
.picker small.better { color: var(--good); }
.picker [aria-pressed="true"] small { color: inherit; }
.picker input { flex: 1; width: 120px; min-width: 120px; }
.picker .switch { flex-basis: 100%; margin: 0; font-size: 11.5px; }
.picker .unpin { font-family: inherit; }

aside table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
aside table :is(th, td) { padding: 2px 8px 2px 0; text-align: left; vertical-align: top; }
`;var re=`/* Time */

[data-heat="1"] { --heat-share: 10%; }
[data-heat="2"] { --heat-share: 20%; }
[data-heat="3"] { --heat-share: 34%; }
[data-heat="4"] { --heat-share: 52%; }
[data-heat="5"] { --heat-share: 74%; }
[data-heat="6"] { --heat-share: 100%; }
[data-heat] { --heat-fill: color-mix(in srgb, var(--heat) var(--heat-share, 0%), var(--raised)); }
.canvas .box[data-heat] rect { fill: var(--heat-fill); }
.canvas .box[data-heat]:not([data-heat="0"]) .name { fill: var(--ink); }

.heat-legend { border-bottom: 0; }
.heat-legend i { width: 16px; height: 10px; border: 1px solid var(--edge); border-radius: 3px; background: var(--heat-fill); }
.timed .size-bar { background: var(--heat); opacity: 1; }

.total.fastest { align-content: start; width: 150px; }
.remark { color: var(--muted); }
.offer-times { flex: 1 0 100%; margin-bottom: 6px; font-size: 11.5px; }
.offer-times li { display: grid; grid-template-columns: auto 1fr auto; align-items: baseline; gap: 0 8px; }
.offer-times button { padding: 0 7px; }
.offer-times .benchmarked { grid-column: 1 / -1; overflow-wrap: anywhere; }
`;var oe=`/* Themes. The colours' variables come from palette.py. */

:host { display: block; }

.explorer {
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
  color-scheme: light;
}

.explorer.dark { color-scheme: dark; }

.order-0 { --order: var(--order-0); }
.order-1 { --order: var(--order-1); --dash: 6 3; }
.order-2 { --order: var(--order-2); --dash: 2 2.5; }
.order-3 { --order: var(--order-3); --dash: 8 2.5 2 2.5; }
.order-4 { --order: var(--order-4); --dash: 12 3; }
.order-5 { --order: var(--order-5); --dash: 3.5 5; }
.order-6 { --order: var(--order-6); --dash: 7 2 2 2 2 2; }
.order-7 { --order: var(--order-7); --dash: 2 2 2 6; }
.order-other { --order: var(--order-other); --dash: 1 4; }
.order-plain { --order: var(--order-plain); --width: 1.3; }
.order-none { --order: var(--order-none); --width: 1; }
`;function ae(){return c("style",{},[THEME_COLOURS,oe,J,Q,te,ee,re,Z,Y].join(""))}function ne(e){let t=matchMedia("(prefers-color-scheme: dark)");function o(){let{jpThemeLight:r,vscodeThemeKind:n}=document.body.dataset,l=r?r==="false":n&&!n.includes("light");e.classList.toggle("dark",l??t.matches)}let a=new MutationObserver(o);return a.observe(document.body,{attributeFilter:["data-jp-theme-light","data-vscode-theme-kind"]}),t.addEventListener("change",o),o(),()=>{a.disconnect(),
t.removeEventListener("change",o)}}function ie(e,t){let o=`.${e.get("_marker")}`,a=c("style",{},`${o}, .jp-OutputArea-child:has(${o}) { display: none !important; }`),r=c("div",{class:"layoutlab","data-lm-suppress-shortcuts":"true"});return t.replaceChildren(a,r),r}function _e({model:e,el:t}){let{specs:o,chosen:a}=e.get("_scene"),r=c("div",{class:"explorer alone"});function n(l){let d=([i])=>c("button",{"aria-pressed":String(i===l),onclick:()=>n(i)},i),s=K(o.find(([i])=>i===l)[1]);y(r,o.length>1&&c("div",{class:"picker"},o.map(d)),s)}return n(a),ie(e,t).attachShadow({mode:"open"}).append(ae(),r),ne(r)}var zt={render:_e};export{zt as default};
