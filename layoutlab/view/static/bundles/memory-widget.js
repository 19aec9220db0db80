function Ce(e,t,r){for(let[n,o]of Object.entries(t))n.startsWith("on")?e.addEventListener(n.slice(2),o):o!==!1&&o!=null&&e.setAttribute(n,o===!0?"":o);return E(e,r)}function E(e,...t){e.replaceChildren();for(let r of t.flat(1/0))r!=null&&r!==!1&&e.append(r);return e}function p(e,t={},...r){return Ce(document.createElement(e),t,r)}var k=e=>e.reduce((t,r)=>t*r,1),b=e=>!!(e.tiles||e.blocks);function S({shape:e,order:t,strides:r,tiles:n=[],blocks:o=[]}){let a=t.map(d=>({axis:d,step:1,extent:e[d],stride:r?.[d]}));if(r)return a;function i(d,s){let{axis:c,step:m,extent:f}=a[d];return a[d]={axis:c,step:m*s,extent:Math.ceil(f/s)},{axis:c,step:m,extent:s}}for(let d of n){for(;a.length<d.length;)a.unshift({axis:null,step:1,extent:1});
let s=a.length-d.length;a.push(...d.map((c,m)=>i(s+m,c)))}for(let[d,s]of o.toReversed())a.splice(t.length,0,i(t.indexOf(d),s));let l=1;for(let d of a.toReversed())[d.stride,l]=[l,l*Math.max(d.extent,1)];return a}var H=({axis:e,step:t,extent:r},n)=>e===null?0:Math.floor(n[e]/t)%r;function _(e,t,r){return t.reduce((n,o)=>n+H(o,r)*o.stride,e.offset??0)}function M(e){if(!e.strides)return k(S(e).map(({
extent:r})=>r));let t=e.shape.reduce((r,n,o)=>r+Math.max(e.strides[o]*(n-1),0),1);return Math.max((e.offset??0)+t,e.extent??0)}function*j(e){for(let t=0;t<k(e);t++)yield e.map((r,n)=>Math.floor(t/k(e.slice(n+1)))%r)}function Le(e,t){let r=t>3?4:2,n=e.tiles?.map(l=>l.map((d,s)=>Math.min(d,s===l.length-1?4:r))),o=e.blocks?.map(([l,d])=>[l,Math.min(d,4)]),a=(l,d)=>Math.max(...S(l).filter(s=>s.axis===
d).map(({step:s})=>s)),i=e.shape.map((l,d)=>{let[s,c]=[a(e,d),a({...e,tiles:n,blocks:o},d)];if(s===1)return Math.min(l,t);let m=Math.max(Math.ceil(l%s*c/s),Math.min(l%s,2)),f=l%s&&Math.min(m,c-1);return Math.min(Math.floor(l/s),f||t<3?1:2)*c+f});return{...e,shape:i,tiles:n,blocks:o}}function Ae(e,t){let r=t.map(()=>0),[n,o,a]=[0,1,1],i=e.order.filter(d=>e.strides[d]!==0&&e.shape[d]>1).toReversed(),
l=(e.offset??0)+e.shape.reduce((d,s,c)=>d+Math.min(e.strides[c]*(s-1),0),0);for(let d of[...i,null]){let s=d===null?Math.max(M(e),a):Math.abs(e.strides[d]),c=l%s,m=[c>0,s-c>a].map(f=>f?Math.ceil(o/2):0);if([n,o,l]=[n+m[0],o+m[0]+m[1],l-c],d===null)break;r[d]=o*Math.sign(e.strides[d]),n-=Math.min(r[d]*(t[d]-1),0),[o,a]=[o*t[d],s*e.shape[d]]}return{...e,shape:t,strides:r,offset:n,extent:o}}function W(e){
let t=r=>k(r.shape)<=144&&M(r)<=288;if(k(e.shape)<=144&&M(e)<=1e4)return e;for(let r of[4,3,2]){let n=e.shape.map(a=>Math.min(a,r)),o=b(e)?Le(e,r):e.strides?Ae(e,n):{...e,shape:n};if(t(o))return o}return null}var V=64,K=32,I=e=>Math.floor(8*V/(e.bits??K));function X(e,t,r){let n=S(e),o=l=>t==="rows"?l:l.toReversed(),a=new Set,i=0;return[...j(o(e.shape))].map(o).map(l=>{let d=_(e,n,l),s=Math.floor(d/I(e)),c=!a.delete(s);a.add(s);let[m]=a.size>r?a:[];return m!==void 0&&a.delete(m),i+=Number(c),{index:l,address:d,line:s,isMiss:c,evicted:m,held:[...a],loads:i}})}var _e=/^[+-]?\d+$/,Q=4096,Z=(e,t,r)=>e?.with(t,e[r]).with(r,e[t]);function Y(e){let t=S(e);return e.shape.map((r,n)=>t.find(o=>o.axis===n).stride)}var ee=(e,t)=>({...e,order:Z(e.order,t-1,t)});function te(e,t){let[r,n,o]=[e.shape,e.names,e.strides].map(i=>Z(i,t-1,t)),a=e.order.map(i=>i===t?t-1:i===t-1?t:i);return{...e,shape:r,names:n,strides:o,order:a}}var re=({shape:e,order:t,names:r,bits:n})=>({
shape:e,order:t,names:r,bits:n}),N=({tiles:e=[]})=>e.map(t=>`(${t})`).join("");function q(e){return e.strides?{refusal:"A view has no memory of its own to tile. Press Copy it first."}:e.blocks?{refusal:"It is stored in blocks already."}:{example:e.shape.length>1?"2,4":"4"}}function F(e){if(b(e))return{refusal:"A slice is made with strides, and tiles or blocks have none."};if(e.shape.includes(0))return{
refusal:"It has no elements to slice."};let t=[...e.shape.keys()].filter(n=>e.shape[n]>1);return e.shape.length>2&&e.shape.at(-1)>1?{example:"..., 1::2"}:{example:e.shape.map((n,o)=>o===t.at(-1)?"::2":o===t[0]?"1:":":").join(", ")||"..."}}function oe(e,t){if(!t.trim())return{...e,tiles:void 0};let{refusal:r}=q(e);if(r)throw new RangeError(r);let o=t.replace(/^\s*T?\s*\(|\)\s*$/g,"").split(/\)\s*\(/).
map(a=>a.split(/[,x×]/).map(Number));if(!o.flat().every(a=>Number.isInteger(a)&&a>0&&a<=Q))throw new RangeError(`A tile is a list of sizes from 1 to ${Q}, such as 2,4.`);return{...e,tiles:o}}function Ne(e,t,r){let n=e.split(":").map(f=>f.trim());if(!e||n.length>3||n.some(f=>f&&!_e.test(f)))throw new RangeError(`\u201C${e}\u201D is no index or slice. Write a number, or start:stop:step, as in NumPy.`);
let[o,a,i=1]=n.map(f=>f?Number(f):void 0);if(n.length===1){if(o<-t||o>=t)throw new RangeError(`Axis ${r} has size ${t}, so it has no ${o}.`);return{start:o<0?o+t:o}}if(i===0)throw new RangeError("A slice's step cannot be 0.");let[l,d]=i>0?[0,t]:[-1,t-1],s=f=>Math.min(Math.max(f<0?f+t:f,l),d),c=o===void 0?i>0?l:d:s(o),m=a===void 0?i>0?d:l:s(a);return{start:c,step:i,count:Math.max(Math.ceil((m-c)/i),
0)}}function ne(e,t){let r=t.replace(/^\s*\w*\[|\]\s*$/g,"").replace(/,\s*$/,"");if(!r.trim())return e;if(b(e))throw new RangeError(F(e).refusal);let n=r.split(",").map(c=>c.trim()),o=n.includes("...")?n.indexOf("..."):n.length,a=e.shape.length-n.length+(o<n.length?1:0);if(a<0)throw new RangeError(`That is too many indices: the shape is (${e.shape.join(", ")}).`);let i=n.toSpliced(o,1,...Array(a).
fill(":")),[l,d]=[i.map((c,m)=>Ne(c,e.shape[m],m)),Y(e)],s=[...l.keys()].filter(c=>l[c].count!==void 0);return{bits:e.bits,names:e.names&&s.map(c=>e.names[c]),shape:s.map(c=>l[c].count),strides:s.map(c=>d[c]*l[c].step),order:e.order.filter(c=>s.includes(c)).map(c=>s.indexOf(c)),offset:l.reduce((c,{start:m},f)=>c+m*d[f],e.offset??0),extent:M(e)}}var O=(e,t)=>e.names?.[t]||`axis ${t}`,U=e=>`(${e.join(", ")})`,z=e=>e.toLocaleString("en");function ae(e){let{order:t,tiles:r,blocks:n}=e,o=s=>e.names?.every(Boolean)?e.names[s]:String.fromCharCode(97+s),a=s=>n.some(([c])=>c===s),i=n&&[...t.map(s=>a(s)?o(s).toUpperCase():o(s).toLowerCase()),...n.map(([s,c])=>`${c}${o(s).toLowerCase()}`)],l=b(e)?null:Y(e),d=t.length>0&&e.names?.every(Boolean);return[
["shape",U(e.shape)],["dim order",U(t)],["strides",l?`${U(l)} in elements`:"none can describe it"],l&&e.bits%8===0&&["in bytes",U(l.map(s=>s*e.bits/8))],e.offset>0&&["offset",e.offset],(d||i)&&["letters",(i??t.map(o)).join("")],!e.strides&&!n&&["XLA",`{${t.toReversed()}${r?`:T${N(e)}`:""}}`]].filter(Boolean)}function ie(e){let[t,r]=[k(e.shape),M(e)],n=e.order.filter(i=>e.shape[i]===1),o=k(n.map((i,l)=>e.
shape.length-l)),a=e.strides?.some((i,l)=>i===0&&e.shape[l]>1);return[b(e)&&r>t&&`Padding fills ${z(r-t)} of its ${z(r)} cells.`,e.strides&&!a&&t>0&&r>t&&`It is a view of ${z(t)} of ${z(r)} cells. The hollow ones are not its own.`,a&&"A stride of 0 puts several elements in one cell.",!b(e)&&t>0&&o>1&&`${n.map(i=>O(e,i)).join(" and ")} ${n.length>1?"have":"has"} size 1, so ${o} dim orders describe \
these same bytes.`].filter(Boolean)}function se(e,t){let r=b(e)?S(e):S(e).toSorted((i,l)=>i.axis-l.axis),n=r.filter(({extent:i})=>i>1||!b(e)).map(i=>`${H(i,t)}\xD7${i.stride}`),o=_(e,r,t),a=e.bits?`, byte ${Math.floor(o*e.bits/8)}`:"";return`[${t.join(", ")}] \u2192 ${[...e.offset?[e.offset]:[],...n].join(" + ")||0} = ${o}${a}`}var je=3;function Ie(e,t){let r=Math.ceil(e/t);return[...r>je?[t,null]:Array(r-1).fill(t),e-(r-1)*t]}function Re(e,t,r,n){let[o,a]=[0,1].map(f=>Math.ceil(r[f]/n[f])),l=e.shape.length<2||String(e.order)==="0,1"&&!e.names?"":` (${t.map(f=>O(e,f)).join(" by ")})`,d=`${e.shape.length>2?"Each":"The"} ${r.join("\xD7")} matrix${l}`,s=`${z(o*a)} ${o*a===1?"tile":"tiles"} of ${n.join("\xD7")}`,c=o*a>1?`: ${z(
o)} down and ${z(a)} across`:"",m=r.some((f,T)=>f%n[T]>0);return`${d} takes ${s}${c}.${m?" What is hatched is padding.":""}`}function le(e){let[t]=e.tiles;if(t.length>2)return null;let r=[-2,-1].map(s=>e.order.at(s)),[n,o]=[r.map(s=>e.shape[s]??1),[t.at(-2)??1,t.at(-1)]],[a,i]=[0,1].map(s=>Ie(n[s],o[s]));function l(s,c){if(s===null||c===null)return p("span",{class:"more"},s===null?"\u22EE":"\u22EF");
let m=p("span",{class:"fill"});return[m.style.height,m.style.width]=[`${100*s/o[0]}%`,`${100*c/o[1]}%`],p("span",{class:"tile"},m,p("b",{},`${s}\xD7${c}`))}let d=p("div",{class:"tiles"},a.map(s=>i.map(c=>l(s,c))));return d.style.setProperty("--columns",i.length),[p("h4",{},Re(e,r,n,o)),d]}var Pe=8,Be="Point at an element or a cell.",We=24;function Ue({shape:e,names:t}){return[t?.indexOf("C")??-1,Math.max(e.length-3,0),...e.keys()].find(n=>e[n]>1)??0}function De(e,t,r,n){let o=p("span",{class:`cell order-${(e[r]??0)%Pe}`},n),a=e.reduce((i,l,d)=>d===r?i:i*t.shape[d]+l,0);return o.style.setProperty("--tint",`${14+46*a*(t.shape[r]??1)/k(t.shape)}%`),o}function He(e,t){let[r,n]=[e.shape.
at(-2)??1,e.shape.at(-1)??1];return[...j(e.shape.slice(0,-2))].map((o,a)=>{let i=p("div",{class:"grid"},t.slice(a*r*n,(a+1)*r*n));i.style.setProperty("--columns",n);let l=o.map((d,s)=>e.shape[s]>1&&`${O(e,s)}=${d}`);return p("figure",{},p("figcaption",{},l.filter(Boolean).join(" ")),i)})}function Ve(e,t){let r=b(e)?"pad":"gap",n=a=>a>We?p("span",{class:`cell ${r} run`},p("b",{},`${a.toLocaleString(
"en")} cells`)):Array.from({length:a},()=>p("span",{class:`cell ${r}`})),o=[...t.keys(),M(e)].sort((a,i)=>a-i);return o.map((a,i)=>[n(a-(o[i-1]??-1)-1),t.get(a)?.[0]])}function Ke(e,t,r){let[n,o]=[b(e)?"pad":"gap",M(e)],a=new Set([...t.keys()].sort((l,d)=>l-d).map(l=>Math.floor(l/r))),i=l=>{let s=Array.from({length:Math.min(r,o-l*r)},(c,m)=>l*r+m).map(c=>t.get(c)?.[0]??p("span",{class:`cell ${n}`}));
return p("figure",{class:"cache-line"},p("figcaption",{},`line ${l}`),p("div",{},s))};return new Map([...a].map(l=>[l,i(l)]))}function Xe(e,t,r,n){let o=e.at(-1);for(let a of[...r.values()].flat())a.classList.remove("hit","miss","now");for(let a of e)for(let i of[t.get(String(a.index)),r.get(a.address)[0]])i.classList.add(a.isMiss?"miss":"hit"),i.classList.toggle("now",a===o);for(let[a,i]of n)i.classList.
toggle("held",!!o?.held.includes(a))}function Ye(e,t,r){let[n,o]=[S(t),Ue(t)],a=p("code",{class:"arithmetic"},Be),i=t!==e&&b(e),l=t===e||i,d=new Map,s=[],c=new Map;for(let w of j(t.shape)){let h=_(t,n,w),[u,g]=[0,1].map(()=>De(w,t,o,l?h:""));d.set(h,[...d.get(h)??[g],u]);for(let y of[u,g])y.addEventListener("pointerenter",()=>{for(let C of s)C.classList.remove("lit");s=d.get(h);for(let C of s)C.classList.
add("lit");a.textContent=(i?"In the miniature, ":"")+se(i?t:e,w)});c.set(String(w),u)}let m=["Elements",t!==e&&`, in miniature as ${t.shape.join("\xD7")}`,i&&t.tiles&&` with tiles of ${t.tiles[0].join("\xD7")}`,l&&`, each with its offset${i?" there":""}`,r?"; red was a miss, and green a hit":t.shape.length>1&&`; coloured by ${O(t,o)}`],f=r&&Ke(t,d,r);return{content:[p("h4",{},m),p("div",{class:f?"\
planes walked":"planes"},He(t,[...c.values()])),p("h4",{},f?"Memory, in cache lines; the blue ones are in the cache":"Memory, in reading order"),p("div",{class:f?"cache-lines walked":"strip"},f?[...f.values()]:Ve(t,d)),a],mark:w=>Xe(w,c,d,f)}}function de(e,t){if(k(e.shape)===0)return{content:p("p",{},"It has no elements.")};let r=W(e),{content:n,mark:o}=r?Ye(e,r,t):{content:p("p",{},"It has too ma\
ny axes to draw its elements.")};return{content:[e.tiles&&le(e),n],mark:o}}var qe=160,Fe=999,pe=["rows","columns"],G=(e,t)=>`${e} ${t}${e===1?"":"s"}`;function Ge(e){if(!e)return"The cache is empty. Press Step or Play.";let t=`[${e.index.join(", ")}] lies in line ${e.line}`;return e.isMiss?`Miss: ${t}, which is loaded${e.evicted===void 0?"":` in place of line ${e.evicted}`}.`:`Hit: ${t}, which is in the cache.`}function J(e,t){let r=[],n,o,a=(x,L)=>p("button",{onclick:L},
x),i=pe.map(x=>a(`By ${x}`,()=>R({way:x}))),l=a("Step",()=>y(e.done+1)),d=a("Play",()=>o===void 0?C():y(e.done)),s=a("Finish",()=>y(r.length)),m=p("input",{type:"range",min:0,"aria-label":"Elements read",oninput:()=>y(m.valueAsNumber)}),f=p("input",{type:"number",min:1,max:Fe,required:!0,oninput:P}),[T,w,h]=[p("p",{class:"count"}),p("p"),p("p",{class:"muted"})],u=p("div",{class:"walk"},p("div",{class:"\
buttons"},i,p("label",{},"Lines in the cache",f)),p("div",{class:"buttons"},l,d,s,m),p("div",{"aria-live":"polite"},T,w),h);function g(){let x=r[e.done-1];for(let[v,$]of pe.entries())i[v].setAttribute("aria-pressed",String($===e.way));[m.max,m.value]=[r.length,e.done],d.textContent=o===void 0?"Play":"Pause";let L=p("b",{},`${G(x?.loads??0,"line")} loaded`);E(T,L,` for ${e.done} of ${G(r.length,"el\
ement")}`),w.textContent=Ge(x),n.mark(r.slice(0,e.done))}function y(x){clearInterval(o),[o,e.done]=[void 0,Math.min(x,r.length)],g(),t()}function C(){e.done===r.length&&(e.done=0),o=setInterval(()=>{e.done++,e.done<r.length&&u.isConnected?g():y(e.done)},qe),g()}function R(x){Object.assign(e,x),r=X(n.spec,e.way,e.capacity),y(x.way?0:e.done)}function P(){f.validity.valid&&R({capacity:f.valueAsNumber})}
function D(x,L){n={spec:x,mark:L},r=X(x,e.way,e.capacity),e.done=Math.min(e.done,r.length);let v=x.bits?"":`, if each has ${K/8} bytes`;h.textContent=`Modelled, not measured. A line has ${V} bytes: ${G(I(x),"element")}${v}. A full cache drops the line that was used longest ago. A real one holds thousands of lines.`,g()}return f.value=e.capacity,{element:u,follow:D}}var Je="Axes in memory, outermost first. \u21C4 stores two the other way round.",Qe="Axes as they are indexed. It is a view, so \u21C4 transposes it and moves nothing.",Ze="Cache lines are drawn only where every element is. Use a small array, or a small slice near the start.",et=4;function tt(e,t){let r=e.strides?[...e.shape.keys()]:e.order,n=o=>{let a=`Swap ${O(e,r[o-1])} and ${O(e,r[o])}`;return p(
"button",{class:"swap",title:a,"aria-label":a,onclick:()=>t(e.strides?te(e,o):ee(e,o),o)},"\u21C4")};return r.map((o,a)=>[a>0&&n(a),p("span",{class:"axis"},p("b",{},O(e,o)),`: ${e.shape[o]}`)])}function ce(e,{example:t,refusal:r}){e.placeholder=t??"not here",e.title=r??"",e.disabled=t===void 0&&!e.value}function fe(e,t,r){let n=r?.state??{},[o,a,i]=[p("div",{class:"picture"}),p("h4"),p("div",{class:"\
axes"})],[l,d,s]=[p("div"),p("div",{class:"buttons"}),p("div")],c=p("p",{class:"worse",role:"status"}),[m,f]=[0,1].map(()=>p("input",{spellcheck:"false",oninput:y})),T=p("div",{class:"fields"},p("label",{},"Slice",m),p("label",{},"Tile",f)),w=p("button",{onclick:C},"Cache lines"),[h,u]=[n.whole??e,n.shown??e],g=n.walk&&J(n.walk,r.onChange);function y(){x(),Object.assign(n,{whole:h===e?null:h,shown:u,
slice:m.value,tile:f.value}),r?.onChange()}function C(){n.walk=n.walk?null:{way:"rows",capacity:et,done:0},g=n.walk&&J(n.walk,r.onChange),y(),w.focus({preventScroll:!0})}function R(v,$){h=v,y(),i.querySelectorAll(".swap")[$-1].focus({preventScroll:!0})}function P(v,$){return p("button",{onclick:()=>{[h,m.value,f.value]=[$,"",N($)],y(),(m.disabled?f:m).focus({preventScroll:!0})}},v)}function D(){let v=k(
u.shape)>0&&W(u)===u,{content:$,mark:B}=de(u,g&&v?I(u):void 0);E(o,$),w.setAttribute("aria-pressed",String(!!g)),E(s,g&&(v?g.element:p("p",{class:"muted"},Ze))),g&&v&&g.follow(u,B)}function x(){let v=h;try{v=oe(h,f.value),u=ne(v,m.value),c.textContent=""}catch(A){if(!(A instanceof RangeError))throw A;c.textContent=A.message}ce(m,F(v)),ce(f,q(u));let $=!m.value&&f.value===N(e),B=!h.strides&&String(
h.order)!==String(e.order),ze=t&&$&&B&&h.shape===e.shape;a.textContent=h.strides?Qe:Je,a.hidden=h.shape.length<2,D(),E(i,tt(h,R)),E(d,r&&w,ze&&p("button",{onclick:()=>t(h.order)},"Pin this order"),u.strides&&P("Copy it",re(u)),(h!==e||!$)&&P("Start again",e)),E(l,p("dl",{},ae(u).map(([A,Te])=>[p("dt",{},A),p("dd",{},Te)])),ie(u).map(A=>p("p",{class:"muted"},A)))}[m.value,f.value]=[n.slice??"",n.tile??
N(e)],x();let L=p("div",{class:"words"},s,a,i,T,c,d,l);return p("div",{class:"memory"},o,L)}var me=`/* Drawing. The text sizes here match the widths that scene.py reserves. */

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
`;var he=`/* Frame */

* { box-sizing: border-box; }
[hidden] { display: none !important; }

.explorer {
  position: relative; display: flex; flex-direction: column; height: 100%; overflow: clip; container-type: inline-size;
  border: 1px solid var(--rule); border-radius: 8px; background: var(--paper); color: var(--ink);
  font: 13px/1.45 Inter, system-ui, -apple-system, "Segoe UI", sans-serif; text-align: left;
}
:host(#explorer) .explorer { border-width: 1px 0 0; border-radius: 0; }
.explorer:fullscreen { border: 0; border-radius: 0; }
.explorer.alone { padding: 12px 16px; }

.explorer.slow::after {
  content: ""; position: absolute; top: 0; left: -30%; width: 30%; height: 3px; background: var(--accent);
  animation: busy 1s linear infinite;
}
@keyframes busy { to { transform: translateX(433%); } }

/* A change in one of these then lays out and paints nothing of the others. */
.drawing, .scroller, aside { contain: strict; }

main { display: flex; flex: 1; min-height: 0; }
.stage { position: relative; flex: 1; min-width: 0; }
.source, .drawn { position: absolute; inset: 0; }
.drawn { display: flex; flex-direction: column; }
/* The drawing keeps its size behind the code, so that it can follow the selection. */
[data-view="Code"] .drawn { visibility: hidden; }
[data-view="Drawing"] .source, [data-panel="false"] aside { display: none; }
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

header { display: flex; align-items: center; gap: 6px 10px; padding: 6px 12px; border-bottom: 1px solid var(--rule); }
.model { display: flex; flex: 1 0 170px; flex-wrap: wrap; align-items: center; gap: 2px 12px; min-width: 0; font-size: 11px; line-height: 1.3; overflow-wrap: anywhere; }
h1 { flex-basis: 100%; margin: 0; font-size: 15px; font-weight: 650; }

.totals { display: flex; gap: 5px; }
.total { display: grid; flex: auto; gap: 1px; min-width: clamp(88px, 10cqw, 168px); padding: 4px 8px 6px; text-align: left; }
.total[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.total .row { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 0 6px; color: var(--muted); font-size: 11px; white-space: nowrap; }
.total .strategy { color: var(--ink); font-size: 12px; font-weight: 550; }
.total b { color: var(--ink); font-size: 16px; font-weight: 650; font-variant-numeric: tabular-nums; }
.total .bar { display: flex; overflow: hidden; height: 3px; border-radius: 2px; background: var(--rule); }
.total .bar .moved { background: var(--copy); }
.total .bar .padding { background: var(--padding); }
.padding, .total .row.padding { color: var(--warn); }
.change { font-weight: 600; }
.worse { color: var(--copy); }
.better { color: var(--good); }

.settings { display: contents; font-size: 12px; }
.settings label { display: flex; align-items: center; gap: 6px; max-width: 100%; color: var(--muted); white-space: nowrap; }
.settings select { min-width: 0; color: var(--ink); font-weight: 600; }
.settings input { width: 96px; }
.settings :is(select, input) { padding: 1px 4px; }
.history { display: grid; flex: none; gap: 4px; font-size: 12px; }
.history:has(> * + *) { grid-template-columns: auto auto; }
.history button { padding: 2px 5px; }
.history .full-screen { min-width: 28px; min-height: 23px; color: var(--muted); }
.full-screen span {
  display: block; width: 13px; height: 13px; margin: auto; border: 1.5px solid;
  mask: conic-gradient(at 5px 5px, transparent 75%, currentcolor 0) 0 0 / 8px 8px;
}
:fullscreen .full-screen { color: var(--accent); }

.notice { padding: 5px 8px; border-radius: 6px; background: var(--raised); overflow-wrap: anywhere; }
.notice.error { background: var(--copy-soft); color: var(--copy); }
.notice:is(.note, .unmodelled, .unsure) { background: var(--warn-soft); color: var(--warn); }
.banner { display: flex; align-items: center; gap: 6px; padding: 5px 12px; border-bottom: 1px solid var(--rule); border-radius: 0; }
.banner > span { max-height: 3em; overflow: auto; font-size: 12px; }
.banner > button { flex: none; }
.flag { padding: 0 9px; border: 0; border-radius: 10px; background: var(--warn); color: var(--paper); font-size: 12px; font-weight: 650; }
.flag.error { background: var(--copy); }
.flag:is(.check, .open) { background: var(--order-4); }

.message {
  position: absolute; top: 10px; left: 50%; z-index: 2; width: max-content; max-width: 80%; padding: 6px 12px; border-radius: 8px;
  background: var(--ink); color: var(--paper); box-shadow: 0 2px 10px var(--shadow); cursor: pointer; overflow-wrap: anywhere;
  transform: translateX(-50%);
}
.message.working { display: flex; align-items: center; gap: 12px; cursor: default; }
.message.working button { padding: 0 9px; color: var(--ink); }
.message.error { background: var(--copy); color: var(--on-copy); }

/* Commands */

nav { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 6px; padding: 5px 12px; border-bottom: 1px solid var(--rule); font-size: 12px; }
nav button { padding: 2px 7px; white-space: nowrap; }
nav button:has(+ .joined) { border-radius: 6px 0 0 6px; }
nav .joined { margin-left: -7px; border-radius: 0 6px 6px 0; }
:is(nav, .buttons) button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.views { display: flex; margin: -5px 6px -6px -4px; align-self: stretch; }
.views button { padding: 7px 9px 6px; border: 0; border-bottom: 2px solid transparent; border-radius: 0; background: none; color: var(--muted); font-weight: 600; }
.views button[aria-selected="true"] { border-color: var(--accent); color: var(--ink); }
.search { position: relative; flex: 1; min-width: 110px; max-width: 320px; margin-right: auto; }
.search input { width: 100%; padding: 2px 9px; }
.search input::-webkit-search-cancel-button { display: none; }
.count { color: var(--muted); font-size: 11.5px; font-variant-numeric: tabular-nums; white-space: nowrap; }
.search .count { position: absolute; top: 3px; right: 8px; }
.help { position: absolute; top: 8px; right: 8px; z-index: 3; grid-template-columns: repeat(3, auto 1fr); gap: 3px 10px; max-width: calc(100% - 16px); max-height: calc(100% - 16px); margin: 0; padding: 10px 14px; overflow: auto; border: 1px solid var(--edge); border-radius: 8px; background: var(--paper); box-shadow: 0 2px 10px var(--shadow); }
.help dt { text-align: right; white-space: nowrap; }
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
.traffic .size-bar { background: var(--padding); }
.plain .size-bar { background: var(--order-plain); }
td.kind svg { margin-right: 4px; vertical-align: -3px; }
tr.wide td { padding-block: 10px; color: var(--muted); }

@container (max-width: 1100px) {
  .legend .hint { display: none; }
}

@container (max-width: 800px) {
  header { flex-wrap: wrap; }
  .totals { flex: 1 0 100%; order: 1; }
  .help { grid-template-columns: repeat(2, auto 1fr); }
}
`;var ue=`/* On a phone the parts stand one below the other, each as tall as it needs, and the page scrolls. */

@container (max-width: 640px) {
  main { flex-direction: column; overflow-y: auto; }
  :host(#explorer) main { overflow: visible; }
  .stage, [data-view="Drawing"] .drawn { display: contents; }
  main > *, .drawn > *, .source { flex: none; }
  .source { position: static; overflow: visible; }
  [data-view="Code"] .drawn { display: none; }
  .drawing { flex: none; height: clamp(320px, 60svh, 520px); }
  aside { width: auto; contain: none; overflow: visible; border-left: 0; }
  [data-view="Code"] aside { position: sticky; bottom: 0; z-index: 2; max-height: 45svh; background: var(--paper); box-shadow: 0 -2px 10px var(--shadow); }
  .tables { order: 1; height: 280px; max-height: none; border-top: 1px solid var(--rule); }
  .stepper p { height: 8.8em; }
  .views { margin-block: 0; }
  .views button { padding-block: 3px; }
  .search { flex-basis: calc(100% - 150px); max-width: none; }
  .line-strip { scroll-margin: 90px 0 47svh; }
  .totals { flex-wrap: wrap; }
  .total { flex: 1 1 100px; }
  .help { grid-template-columns: auto 1fr; }
  .minimap { display: none; }
  .scroller table { table-layout: auto; }
  .scroller :is(th, td):is(:nth-child(3), :nth-child(5)) { display: none; }
}

/* On paper, \`.paper\` takes the place of all that scrolls. */

.paper { display: none; }

@media print {
  .explorer, :host(#explorer) .explorer { display: block; height: auto; overflow: visible; border: 0; container-type: normal; print-color-adjust: exact; }
  main, nav, .history, .settings, .banner, .paper .fold { display: none; }
  header { flex-wrap: wrap; padding-inline: 0; break-inside: avoid; }
  .paper { display: block; }
  .paper .code-line { position: static; break-inside: avoid; }
  .paper :is(.heading, .function) { break-after: avoid; }
  .paper .line-strip { display: none; }
  .paper h2 { margin: 14px 0 4px; break-after: avoid; }
  .paper table { font-size: 11px; table-layout: auto; }
  .paper :is(th, td) { position: static; border-bottom: 1px solid var(--rule); direction: ltr; overflow-wrap: anywhere; white-space: normal; }
  .paper :is(th, td.size, td.kind) { white-space: nowrap; }
  .paper tr { break-inside: avoid; }
  .paper .legend { margin-bottom: 8px; break-after: avoid; }
  .paper .canvas { position: static; background: none; column-gap: 10px; }
  .paper .canvas svg { max-width: 100%; margin: 0 auto 4px; break-inside: avoid; }
}
`;var xe=`/* The stepper, between the commands and the drawing. Its height is fixed, so that the drawing never jumps. */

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
`;var ge=`/* The memory view */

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
.memory figcaption { color: var(--muted); font: 10px/1.4 var(--mono); }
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
.memory input:disabled { opacity: 0.55; }

/* Cache lines, and the walk over them */

.cache-lines, .cache-line div { display: flex; flex-wrap: wrap; gap: 1px; }
.cache-lines { gap: 3px; }
.cache-line { margin: 0; padding: 0 2px 2px; border: 2px solid var(--rule); border-radius: 6px; }
.cache-line .cell { width: var(--cell); }
.cache-line.held { border-color: var(--accent); background: var(--accent-soft); }
.cache-line.held figcaption { color: var(--accent); font-weight: 700; }
.alone .cache-line { --cell: 22px; }
.walked .cell:not(.gap, .pad) { background: var(--canvas); box-shadow: inset 0 -2px var(--edge); }
.walked .cell.cell.hit { background: color-mix(in srgb, var(--good) 22%, var(--paper)); box-shadow: inset 0 -2px var(--good); }
.walked .cell.cell.miss { background: var(--copy); box-shadow: none; color: var(--on-copy); font-weight: 700; }
.cell.now { z-index: 1; outline: 2px solid var(--ink); }
.walk { margin-bottom: 12px; padding-bottom: 4px; border-bottom: 1px solid var(--rule); }
.walk .buttons { align-items: center; flex-wrap: nowrap; }
.walk button, .walk label { white-space: nowrap; }
.walk label { margin-left: 6px; }
.walk input[type="range"] { padding: 0; border: 0; accent-color: var(--accent); }
.walk input[type="number"] { min-width: 48px; padding-right: 0; }
.walk input:invalid { border-color: var(--copy); }
.walk .count b { color: var(--ink); font-size: 17px; }
.walk .count + p { min-height: 2.9em; }
`;var ve=`/* The findings: above the code, or at the top of the side panel */

.findings { container: findings / inline-size; font-size: 12.5px; overflow-wrap: anywhere; }
.findings:empty { display: none; }
.source .findings { max-width: 1200px; padding: 8px 14px 4px; }
.findings p { margin: 4px 0; }
.findings .lead { margin: 0 0 6px; font-size: 13px; }
.findings .lead button { padding: 0 7px; font-size: 12px; }
.findings > :is(.note, .muted) { font-size: 11.5px; }
.findings > details > summary { margin-top: 2px; color: var(--accent); font-size: 12px; }
.findings details :is(section, details) { margin-top: 8px; }
.findings table { table-layout: auto; }
.findings :is(th, td) { position: static; padding-left: 0; background: none; white-space: normal; }

.recommendation { padding: 6px 0; border-top: 1px solid var(--rule); }
.recommendation .figure { font-size: 13.5px; font-variant-numeric: tabular-nums; }
.recommendation p { margin: 0; }
.recommendation .step { color: var(--muted); }
.recommendation .step b { color: var(--ink); font-weight: 550; }
.recommendation :is(.apply, .copyable) { margin: 4px 0 2px; }
.recommendation dd { font: inherit; }
.recommendation .apply { border-color: var(--accent); color: var(--accent); font-weight: 550; }

.copyable { display: flex; align-items: flex-start; gap: 6px; margin-top: 6px; padding: 3px 3px 3px 8px; border-radius: 6px; background: var(--raised); }
.copyable pre { flex: 1; min-width: 0; margin: 0; padding: 2px 0; }
.recommendation pre { max-height: 8.8em; overflow-y: auto; }
.copy-code { flex: none; padding: 0 7px; font-size: 11.5px; }

/* With room, a finding is one row: what it gains, why, and what to do. */
@container findings (min-width: 600px) {
  .recommendation { display: grid; grid-template-columns: 104px 1fr; gap: 12px; padding: 5px 0; }
  .recommendation .figure { font-size: 12.5px; text-align: right; }
  .recommendation p { display: inline; }
  .recommendation .cause::after { content: " "; }
  .recommendation > div:has(> .apply) { position: relative; min-height: 28px; padding-right: 140px; }
  .recommendation .apply { position: absolute; top: 0; right: 0; width: 130px; margin: 1px 0; padding-inline: 2px; font-size: 12px; }
  .recommendation .copyable:has(+ details:not([open])) { display: inline-flex; width: calc(100% - 68px); }
  .recommendation details:not([open]) { display: inline-block; margin-left: 6px; }
}
`;var be=`/* Side panel */

aside { display: flex; flex: none; flex-direction: column; width: clamp(300px, 33%, 420px); border-left: 1px solid var(--rule); font-size: 12.5px; }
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

p.note { color: var(--warn); }
.buttons { display: flex; flex-wrap: wrap; gap: 4px; margin-top: 8px; font-size: 12px; }
.crumbs { margin-top: 14px; }
pre { margin: 6px 0 0; padding: 6px 8px; border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); white-space: pre-wrap; overflow-wrap: anywhere; }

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
.picker .unpin { font-family: inherit; }

aside table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
aside table :is(th, td) { padding: 2px 8px 2px 0; text-align: left; vertical-align: top; }
`;var we=`/* The source view */

.source { overflow: auto; container: code / inline-size; background: var(--paper); }
.source:focus-visible { outline-width: 1px; }
.listing { --copies-width: 0px; --traffic-width: 0px; --time-width: 0px; --margin: calc(var(--copies-width) + var(--traffic-width) + var(--time-width)); padding-bottom: 12px; }
.listing section { border-top: 1px solid var(--rule); }
.listing section:has([aria-expanded="true"]) { padding-bottom: 6px; }

.code-line { display: flex; align-items: baseline; padding-right: 12px; font-size: 11.5px; line-height: 20px; }
.code-line > code { flex: 1; min-width: 0; padding-left: var(--indent); text-indent: calc(-1 * var(--indent)); font-size: 12px; line-height: 20px; white-space: pre-wrap; }
.code-line i, .code-line .comment { color: var(--muted); }
.code-line .keyword { color: var(--needs); }
.code-line .string { color: var(--good); }
.line-number { flex: none; width: 50px; padding-right: 12px; color: var(--muted); font: 11px/20px var(--mono); text-align: right; user-select: none; }
.code-line[data-place] { cursor: pointer; }
.code-line[data-place]:hover { background: var(--raised); }
.code-line.copying, .code-line.copying:hover { background: var(--copy-soft); }
.code-line.found { box-shadow: inset 3px 0 var(--accent); }
.code-line.selected, .code-line.selected:hover { background: var(--accent-soft); box-shadow: inset 3px 0 var(--accent); }

.margin { flex: none; min-width: var(--width); padding-left: 8px; font-variant-numeric: tabular-nums; text-align: right; white-space: nowrap; user-select: none; }
.margin b { font-weight: 650; }
.margin small { color: var(--muted); font-size: 10.5px; }
.margin.copies { --width: var(--copies-width); }
.margin.traffic { --width: var(--traffic-width); }
.margin.small { color: var(--muted); }
.margin.copies b { color: var(--copy); }
.margin.traffic b { color: var(--warn); }
.margin.time { --width: var(--time-width); background: linear-gradient(to left, var(--heat) var(--share, 0%), transparent 0) right bottom / calc(100% - 12px) 3px no-repeat; }

.code-line.heading { position: sticky; top: 0; z-index: 1; padding-block: 1px; border-top: 1px solid var(--rule); background: var(--raised); color: var(--muted); font-size: 11px; font-weight: 550; }
.heading > :last-child { padding-left: 50px; }
.heading .margin, .margin.time:empty { background: none; text-transform: capitalize; }
.code-line.function { padding-block: 2px; }
.function button { position: relative; flex: 1; min-width: 0; padding: 0 0 0 50px; border: 0; background: none; color: var(--muted); text-align: left; overflow-wrap: anywhere; }
.function button::before { content: "\u25B8"; position: absolute; margin-left: -22px; }
.function [aria-expanded="true"]::before { content: "\u25BE"; }
.function button span { margin-right: 8px; }
.function button b { display: inline-block; color: var(--ink); font-size: 12px; font-weight: 600; }
.gap .link { color: var(--muted); font-family: inherit; }

.line-strip { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 6px; padding: 2px 12px 7px calc(50px + var(--margin)); background: var(--accent-soft); box-shadow: inset 3px 0 var(--accent); font-size: 11.5px; }
.line-strip > span { flex-basis: 100%; }
.line-strip > span:empty { display: none; }
.line-strip button:not(.link) { padding: 0 7px; font: 11px/17px var(--mono); overflow-wrap: anywhere; }
.line-strip [aria-pressed="true"] { border-color: var(--accent); color: var(--accent); }
.line-strip .link { margin-left: 6px; font: inherit; }

/* Beside the code, a card need not quote it. */
[data-view="Code"] .card :is([data-label="code"], [data-label="all"]) { display: none; }

/* Where there is no room beside the code, a line's figures stand under it. */
@container code (max-width: 560px) {
  .code-line { flex-wrap: wrap; padding-left: 44px; }
  .code-line > code, .function button { flex-basis: 100%; }
  .line-number { width: 44px; margin-left: -44px; padding-right: 8px; }
  .margin, .margin.time { order: 1; min-width: 0; padding: 0 10px 2px 0; background: none; }
  .margin:empty, .heading .margin, .margin.small, .code-line:has(+ .line-strip > span:not(:empty)) .margin { display: none; }
  .margin::before { color: var(--muted); }
  .margin.copies::before { content: "copies "; }
  .margin.traffic::before { content: "traffic "; }
  .margin.time::before { content: "time "; }
  .line-strip { padding-left: 44px; }
  .heading > :last-child, .function button { padding-left: 0; }
}
`;var ye=`/* Time */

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

.total.fastest { align-content: start; }
.remark { color: var(--muted); }
.offer-times { flex: 1 0 100%; margin-bottom: 6px; font-size: 11.5px; }
.offer-times li { display: grid; grid-template-columns: auto 1fr auto; align-items: baseline; gap: 0 8px; }
.offer-times button { padding: 0 7px; }
.offer-times .benchmarked { grid-column: 1 / -1; overflow-wrap: anywhere; }
`;var ke=`/* Themes. The colours' variables come from palette.py. */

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
`;function $e(){let e=[ke,he,me,we,be,ve,ge,ye,xe,ue];return p("style",{},[THEME_COLOURS,...e].join(""))}function Ee(e){let t=matchMedia("(prefers-color-scheme: dark)");function r(){let{jpThemeLight:o,vscodeThemeKind:a}=document.body.dataset,i=o?o==="false":a&&!a.includes("light");e.classList.toggle("dark",i??t.matches)}let n=new MutationObserver(r);return n.observe(document.body,{attributeFilter:["data-jp-theme-light","data-vscode-theme-kind"]}),t.addEventListener("change",r),r(),()=>{n.disconnect(),
t.removeEventListener("change",r)}}var ft=/^(Enter| |Tab|Arrow.+|Page.+|Home|End)$/,mt=/^([acvxyz]|Backspace|Delete|Arrow.+|Home|End)$/i,ht="input:not([type=range], [type=checkbox], [type=radio]), select, textarea";function ut({key:e,shiftKey:t,ctrlKey:r,metaKey:n,altKey:o},a){let i=r||n||o;if(e==="Enter")return!i&&(!t||Se(a[0]));if(e==="Escape")return!0;if(a[0].matches(ht))return!i||mt.test(e)||o&&e.length===1;let l=d=>d.getAttribute(
"aria-keyshortcuts")?.split(" ").includes(e);return!i&&(ft.test(e)||a.some(l))}var Se=e=>e.matches("input[type=search]")&&e.value!=="";function Me(e){let t=!1;function r(o){let a=o.composedPath().filter(d=>d instanceof HTMLElement),i=a.slice(a.indexOf(e)+1),l=d=>i.find(s=>s.matches(d));e.shadowRoot.activeElement?.blur(),(l(".jp-Cell")??l("[tabindex]"))?.focus({preventScroll:!0})}function n(o){let a=o.
composedPath().filter(l=>l instanceof Element);if(!a.includes(e))return;let i=ut(o,a.slice(0,a.indexOf(e)+1));e.toggleAttribute("data-lm-suppress-shortcuts",i),t=o.key==="Escape"&&!Se(a[0]),!i&&o.key==="Enter"&&r(o)}e.addEventListener("focusin",()=>window.addEventListener("keydown",n,!0)),e.addEventListener("focusout",()=>window.removeEventListener("keydown",n,!0)),e.addEventListener("keydown",o=>{
e.hasAttribute("data-lm-suppress-shortcuts")&&(o.stopPropagation(),t&&!o.defaultPrevented&&r(o))})}function Oe(e,t){let r=`.${e.get("_marker")}`,n=p("style",{},`${r}, .jp-OutputArea-child:has(${r}) { display: none !important; }`),o=p("div",{class:"layoutlab"});return Me(o),t.replaceChildren(n,o),o}function xt({model:e,el:t}){let r=p("div",{class:"explorer alone"}),n=structuredClone(e.get("_scene"));function o(){e.set("_scene",JSON.parse(JSON.stringify(n))),e.save_changes()}function a(l){n.chosen=l,i(),r.querySelector(".picker [aria-pressed=true]").focus({preventScroll:!0}),o()}function i(){let l=({name:m},f)=>p("button",{"aria-pressed":String(f===n.chosen),onclick:()=>a(f)},m),{first:d,state:s}=n.
pieces[n.chosen],c=n.pieces.length>1&&p("div",{class:"picker"},n.pieces.map(l));E(r,c,fe(d,null,{state:s,onChange:o}))}return i(),Oe(e,t).attachShadow({mode:"open"}).append($e(),r),Ee(r)}var $r={render:xt};export{$r as default};
